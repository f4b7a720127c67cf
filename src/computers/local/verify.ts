import { execa } from "execa";
import { Fault, type ProblemCode } from "../../core/problem.ts";
import { type Bubblewrap, bubblewrap } from "./bubblewrap.ts";
import type { SystemView } from "./system-view.ts";

/** The first version with `--disable-userns`. */
const oldestVersion = "bubblewrap 0.8";

export async function verify(system: SystemView): Promise<void> {
  const { stdout: version } = await execa(system.bwrap, ["--version"]);
  if (version.localeCompare(oldestVersion, "en", { numeric: true }) < 0) throw new Fault("bubblewrap_too_old", version);

  const empty = bubblewrap(system, []);
  await probe(empty, ["true"], "user_namespaces_blocked");
  await probe(empty, ["bash", "-c", "git --version && node --version && type mkfifo"], "computer_program_missing");
}

async function probe({ file, args, env }: Bubblewrap, command: string[], code: ProblemCode): Promise<void> {
  const { failed, stderr } = await execa(file, [...args, ...command], { env, extendEnv: false, reject: false });
  if (failed) throw new Fault(code, stderr);
}
