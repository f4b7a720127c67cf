import { randomUUID } from "node:crypto";
import { indexPath } from "../computers/check-out-script.ts";
import { type Computer, places } from "../computers/computer.ts";
import { cleanFilter } from "../computers/lfs-filter.ts";
import type { Candidate } from "../core/candidate.ts";
import { Fault } from "../core/problem.ts";
import { candidateLimits, filesOverLimit, limitPatchBytes } from "../git/limits.ts";
import { collectScript, filesTooLarge, noteLeftoversScript, noteWorkScript } from "./collect-script.ts";
import { addressesPath } from "./connect-program.ts";

const timeoutMs = 5 * 60_000;
const hashLength = 40;
const strayPathsBytes = 2000;

export interface Collected extends Candidate {
  /** Edits inside submodules, which the candidate cannot carry. */
  strays?: { paths: string; patch: Uint8Array };
}

/** Whatever the work tree holds, as a change to `base`. It alters nothing there, so it can be repeated. */
export async function collect(computer: Computer, base: string): Promise<Collected> {
  const out = await survey(computer, base, collectScript);
  const [tree, patch, paths] = await Promise.all([
    computer.read(`${out}/tree`, hashLength),
    computer.read(`${out}/patch`, candidateLimits.patchBytes + 1),
    computer.read(`${out}/strays`, strayPathsBytes),
  ]);
  if (!tree || !patch) throw new Error("The collected change was removed before it could be read");
  limitPatchBytes(patch.length);
  const candidate = { base, tree: new TextDecoder().decode(tree), patch };
  if (!paths) return candidate;
  const strays = (await computer.read(`${out}/strays.patch`, candidateLimits.patchBytes)) ?? new Uint8Array();
  return { ...candidate, strays: { paths: new TextDecoder().decode(paths).trim(), patch: strays } };
}

/** Before setup, in a work tree that already holds some of the task's work. */
export async function noteWork(computer: Computer, base: string): Promise<void> {
  await survey(computer, base, noteWorkScript);
}

/** After setup, so that `collect` leaves out what it did. */
export async function noteLeftovers(computer: Computer, base: string): Promise<void> {
  await survey(computer, base, noteLeftoversScript);
}

/** Gives the folder that the script wrote to. */
async function survey(computer: Computer, base: string, script: string): Promise<string> {
  const env = {
    BASE: base,
    OUT: `/tmp/factory-candidate-${randomUUID()}`,
    SETUP: `${places.home}/.factory-setup`,
    OBJECTS: places.objects,
    INDEX: indexPath,
    ADDRESSES: addressesPath,
    LFS_CLEAN: cleanFilter,
    MAX_FILE_BYTES: `${candidateLimits.expandedBytes}`,
  };
  const { code, output } = await computer.run(script, { env, timeoutMs });
  if (code === null) throw new Error(`Collecting the change was killed or timed out: ${output}`);
  if (code === filesTooLarge) throw filesOverLimit();
  if (code !== 0) throw new Fault("candidate_unreadable", output.slice(-2000).trim());
  return env.OUT;
}
