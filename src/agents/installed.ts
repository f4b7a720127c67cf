import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Fault } from "../core/problem.ts";

/** The folder in which `scripts/agents.sh` has put an agent's program, with all that it needs. */
export function installedPrograms(name: string, version: string): string[] {
  const cached = join(".cache", `${name}-${version}`);
  const modules = createRequire(import.meta.url).resolve.paths(cached) ?? [];
  const folder = modules.map((parent) => join(parent, cached)).find((one) => existsSync(join(one, name)));
  if (!folder) throw new Fault("agent_missing", `It is not installed. Run \`scripts/agents.sh ${name}\`.`);
  return [folder];
}
