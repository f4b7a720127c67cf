import { probeOf } from "../inquiry/inquiry.ts";
import { latestAttempt, resultOf, taskOf } from "../lookup.ts";
import type { Attempt, Target } from "../state.ts";
import { lineOf } from "./scopes.ts";

/**
 * Why an attempt's lessons stay with its own target, if they do. A writer's approval of a text covers one target.
 * A target's tasks read each other's words, so what one of them has read counts against all.
 */
export function whyUntrusted(target: Target, attempt: Attempt): string | undefined {
  const inquiry = target.inquiries.find(({ id }) => id === probeOf(target, attempt)?.inquiry);
  const own = inquiry?.subject ?? target.issues[taskOf(target, attempt.task).issue]?.outline;
  if (!own) return "Factory does not know that a writer opened this issue.";
  const read = Object.values(target.issues).filter(({ text }) => text);
  const subjects = target.inquiries.flatMap(({ subject }) => subject ?? []);
  if ([own, ...subjects, ...read.map(({ outline }) => outline)].some((issue) => !issue?.byWriter)) {
    return "An issue of this target was opened by someone without write access.";
  }
  const probes = Object.values(target.tasks).flatMap(({ followUp }) => followUp?.probe ?? []);
  const outside = probes.some(({ broad, connections }) => broad || connections.length > 0);
  return outside ? "A task of this target could read the web or a connected system." : undefined;
}

/** Whether the attempt's work has landed, alone or within a later attempt's, or it is a probe that has reported. */
export function hasEarned(target: Target, id: string): boolean {
  const attempt = target.attempts[id];
  const task = attempt && target.tasks[attempt.task];
  if (!attempt || !task) return false;
  if (probeOf(target, attempt)) return attempt.ending?.kind === "reported";
  const last = latestAttempt(target, task);
  // Once it is merged, the base has the branch's commits, and the branch no longer counts them.
  const merged = target.run.status === "merged" && task.phase === "done" && resultOf(last)?.outcome === "approved";
  const landed = last && (merged || target.branch.landed.includes(last.id));
  return Boolean(landed && lineOf(target, last).includes(attempt));
}
