import type { Artifacts } from "../artifacts/artifacts.ts";
import type { Candidate } from "../core/candidate.ts";
import { Fault } from "../core/problem.ts";
import type { Attempt } from "../core/state.ts";

export const patchName = "candidate.patch";
export const endingName = "ending.json";

/** Looks in the store first, and stores what it makes, so that a job which runs again repeats no finished step. */
export async function once<T>(artifacts: Artifacts, attempt: string, name: string, make: () => Promise<T>): Promise<T> {
  const stored = await artifacts.load(attempt, name);
  if (stored?.length) return JSON.parse(new TextDecoder().decode(stored));
  const made = await make();
  // As bytes, since redacting it as text could break the JSON.
  await artifacts.save(attempt, name, Buffer.from(JSON.stringify(made)));
  return made;
}

/** Makes `once` do its step again. */
export function forget(artifacts: Artifacts, attempt: string, name: string): Promise<void> {
  return artifacts.save(attempt, name, new Uint8Array());
}

export async function loadCandidate(artifacts: Artifacts, { id, change }: Attempt): Promise<Candidate> {
  const patch = await artifacts.load(id, patchName);
  if (!patch || !change) throw new Fault("work_lost", `artifacts/${id}/${patchName}`);
  return { base: change.base, tree: change.tree, patch };
}
