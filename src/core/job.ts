import { type Address, targetId } from "./address.ts";

/** A job carries ids only, and reads the rest when it runs. */
interface Jobs {
  discovery: Record<never, never>;
  reconcile: { address: Address };
  /** The address is that of the issue or pull request that the comment is on. */
  command: { address: Address; commentNodeId: string };
  rerun: { repositoryId: number; commit: string; by: string };
  attempt: { target: string; attempt: string; route: string };
  publish: { target: string; route: string };
  supervise: { target: string };
  audit: { target: string };
  hook: { target: string };
  mirror: { target: string };
  timer: { target: string; at: number };
}

export type JobKind = keyof Jobs;
export type Job<K extends JobKind = JobKind> = { [T in K]: { kind: T } & Jobs[T] }[K];

/** The jobs whose failure is a target's to record. */
export type TargetJob = Extract<Job, { target: string }>;

/** Jobs of one kind that share this key never overlap. */
export function jobKey(job: Job): string {
  if ("attempt" in job) return job.attempt;
  if ("at" in job) return `${job.target}@${job.at}`;
  if ("target" in job) return job.target;
  if ("commit" in job) return `${job.commit}@${job.by}`;
  if ("commentNodeId" in job) return job.commentNodeId;
  return "address" in job ? targetId(job.address) : job.kind;
}

export function queueOf(job: { kind: JobKind; route?: string }): string {
  return job.route ? `${job.kind}-${job.route}` : job.kind;
}
