import { candidates } from "./landing.ts";
import { liveAttempts, taskOf } from "./lookup.ts";
import { tasksThatAre } from "./standing.ts";
import type { Attempt, Target } from "./state.ts";

/** A candidate waits for company for a share of the time that it took. None waits longer than `mostMs` in all. */
const patience = { share: 1 / 2, mostMs: 30_000 };

/**
 * The time from which the candidates are worth a run of the checks. Tasks that began together tend to end together,
 * and one run serves them all. It also leaves the computers to the target's attempts that are in line for one.
 */
export function gatheredAt(target: Target): number {
  const waiting = candidates(target);
  const others = liveAttempts(target).filter(({ task, cancelled }) => !cancelled && !taskOf(target, task).followUp);
  if (waiting.length === 0 || others.length === 0 || holdsUpWork(target)) return 0;

  const latest = Math.min(...waiting.map(({ endedAt = 0 }) => endedAt)) + patience.mostMs;
  if (others.some(({ admittedAt }) => !admittedAt)) return latest;
  return Math.min(latest, Math.max(...waiting.map(endOfPatience)));
}

function endOfPatience({ admittedAt, endedAt = 0 }: Attempt): number {
  return endedAt + Math.round((endedAt - admittedAt) * patience.share);
}

/** Whether a task may be waiting for a landing: to be unblocked, or for its turn after a conflict. */
function holdsUpWork(target: Target): boolean {
  return tasksThatAre(target, "waiting").length > 0 || tasksThatAre(target, "ready").some(({ overtaken }) => overtaken);
}
