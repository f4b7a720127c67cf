import { type Address, targetId } from "./address.ts";

/** A job carries ids only, and reads the rest when it runs. */
interface Jobs {
  discovery: Record<never, never>;
  reconcile: { address: Address };
  attempt: { target: string; attempt: string };
  publish: { target: string };
  mirror: { target: string };
}

export type JobKind = keyof Jobs;
export type Job<K extends JobKind = JobKind> = { [T in K]: { kind: T } & Jobs[T] }[K];

/** The jobs that a target's state calls for. */
export type TargetJob = Extract<Job, { target: string }>;

/** Jobs of one kind that share this key never overlap. */
export function jobKey(job: Job): string {
  if ("attempt" in job) return job.attempt;
  if ("target" in job) return job.target;
  return "address" in job ? targetId(job.address) : job.kind;
}
