import { jobKey, type TargetJob } from "./job.ts";
import { candidates, liveAttempts } from "./lookup.ts";
import type { Target } from "./state.ts";
import { outdated } from "./view.ts";

/** The jobs that should exist. */
export function due(state: Target): TargetJob[] {
  const target = state.id;
  const jobs = liveAttempts(state).map(({ id }): TargetJob => ({ kind: "attempt", target, attempt: id }));
  if (state.run.status === "running" && candidates(state).length > 0) jobs.push({ kind: "publish", target });
  if (outdated(state).length > 0) jobs.push({ kind: "mirror", target });
  return jobs;
}

export function isDue(state: Target, job: TargetJob): boolean {
  return due(state).some((other) => other.kind === job.kind && jobKey(other) === jobKey(job));
}
