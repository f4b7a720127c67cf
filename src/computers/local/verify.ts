import { execa } from "execa";
import { Fault, type ProblemCode } from "../../core/problem.ts";
import { type Bubblewrap, bubblewrap } from "./bubblewrap.ts";
import type { SystemView } from "./system-view.ts";

/** Those before 0.8 lack `--disable-userns`. */
const tooOld = /^bubblewrap 0\.[0-7]\b/;

export async function verify(system: SystemView): Promise<void> {
  const { stdout: version } = await execa(system.bwrap, ["--version"]);
  if (tooOld.test(version)) throw new Fault("bubblewrap_too_old", version);

  const empty = bubblewrap(system, []);
  await probe(empty, ["true"], "user_namespaces_blocked");
  await probe(empty, ["bash", "-c", "git --version && node --version && type mkfifo"], "computer_program_missing");
}

async function probe({ file, args, env }: Bubblewrap, command: string[], code: ProblemCode): Promise<void> {
  const { failed, stderr } = await execa(file, [...args, ...command], { env, extendEnv: false, reject: false });
  if (failed) throw new Fault(code, stderr);
}
