import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { Fault } from "../../core/problem.ts";

export const piVersion: string = "1.11.0";

/** The folder with `pi` and all that it needs, which `scripts/pi.sh` installs. */
export function piPrograms(): string[] {
  const root = dirname(createRequire(import.meta.url).resolve("#package"));
  const folder = join(root, "node_modules", ".cache", `pi-${piVersion}`);
  if (!existsSync(join(folder, "pi"))) throw new Fault("agent_missing", "Pi is not installed. Run scripts/pi.sh.");
  return [folder];
}
