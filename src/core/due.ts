import { addressOf } from "./address.ts";
import { auditIsDue } from "./audit-due.ts";
import { hostTurns } from "./hooks/firing.ts";
import { openInquiry } from "./inquiry/inquiry.ts";
import { supervisionOf } from "./inquiry/supervision.ts";
import type { Job } from "./job.ts";
import { publishIsDue } from "./landing.ts";
import { liveAttempts } from "./lookup.ts";
import { checker, routeOf } from "./route.ts";
import { resumeTimes } from "./rules/answers.ts";
import { delayTimes } from "./rules/attempts.ts";
import type { Target } from "./state.ts";
import { changes } from "./view.ts";

/** The jobs that should exist. */
export function due(state: Target, now: number): Job[] {
  const { id: target, place } = state;
  const jobs: Job[] = attemptJobs(state);
  if (state.request || ["reading", "filed"].includes(openInquiry(state)?.phase ?? "")) {
    jobs.push({ kind: "reconcile", address: addressOf(place) });
  }
  if (publishIsDue(state)) jobs.push({ kind: "publish", target, route: routeOf(checker, state.settings.workerLabels) });
  if (hostTurns(state).length > 0) jobs.push({ kind: "hook", target });
  if (supervisionOf(state)) jobs.push({ kind: "supervise", target });

  const writeTimes = changes(state).map(({ from }) => from);
  if (writeTimes.some((from) => from <= now)) jobs.push({ kind: "mirror", target });
  if (writeTimes.length === 0 && auditIsDue(state)) jobs.push({ kind: "audit", target });

  const at = Math.min(...writeTimes.filter((from) => from > now), ...delayTimes(state), ...resumeTimes(state));
  if (Number.isFinite(at)) jobs.push({ kind: "timer", target, at });
  return jobs;
}

export function attemptJobs(state: Target): Job<"attempt">[] {
  return liveAttempts(state).map(({ id, route }) => ({ kind: "attempt", target: state.id, attempt: id, route }));
}
