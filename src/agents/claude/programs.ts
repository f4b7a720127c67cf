import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { Fault } from "../../core/problem.ts";

/** What `scripts/agents.sh claude` installs. */
export const claudeVersion: string = "2.1.358";

/** The folder with the native `claude`. */
export function claudePrograms(): string[] {
  const name = join(".cache", `claude-${claudeVersion}`);
  const folders = (createRequire(import.meta.url).resolve.paths(name) ?? []).map((modules) => join(modules, name));
  const folder = folders.find((candidate) => existsSync(join(candidate, "claude")));
  if (!folder) throw new Fault("agent_missing", "Claude Code is not installed. Run `scripts/agents.sh claude`.");
  return [folder];
}
