import { attemptId } from "../attempt-id.ts";
import type { Input, Refusal } from "../input.ts";
import { limits } from "../limits.ts";
import { attemptOf, latestAttempt, liveAttempts, resultOf, tasksOf } from "../lookup.ts";
import type { Problem } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import { routeOf } from "../route.ts";
import type { Attempt, Remains, Target, Task } from "../state.ts";
import { noUsage } from "../usage.ts";
import { judge } from "./outcome.ts";
import type { Rules } from "./rule.ts";

const agent = "codex";

const nothingLeft: Remains = { change: undefined, usage: noUsage, refusedHosts: [], keptUntil: undefined };

export const attemptRules = {
  "attempt.admit": (target, { attempt }) => refusalOf(target, attempt) ?? [{ type: "attempt.admitted", attempt }],

  "attempt.start": (target, { attempt, base, prompt }) =>
    refusalOf(target, attempt) ?? [{ type: "attempt.started", attempt, base, prompt }],

  "attempt.measure": (target, { attempt, usage }) =>
    refusalOf(target, attempt) ?? [{ type: "attempt.measured", attempt, usage }],

  "attempt.end": (target, input) =>
    refusalOf(target, input.attempt) === "superseded"
      ? "superseded"
      : [endOf(input), (after) => judge(after, attemptOf(after, input.attempt))],
} satisfies Partial<Rules>;

function refusalOf(target: Target, id: string): Refusal | undefined {
  const attempt = target.attempts[id];
  if (!attempt || attempt.ending) return "superseded";
  return attempt.cancelled ? "stopped" : undefined;
}

function endOf({ type: _, ending, ...end }: Input<"attempt.end">): Fact {
  if (ending.kind === "finished") return { type: "attempt.finished", ...end, result: ending.result };
  if (ending.kind === "failed") return { type: "attempt.failed", ...end, problem: ending.problem };
  return { type: "attempt.aborted", ...end };
}

/** No worker holds an attempt that waits for a computer, so the rules themselves end it, or say that it waits. */
export function tendQueue(target: Target, now: number): Fact[] {
  return waiting(target).flatMap(({ id: attempt, cancelled, delayed, queuedAt }): Fact[] => {
    if (cancelled) return [{ type: "attempt.aborted", attempt, ...nothingLeft }];
    return !delayed && now >= queuedAt + limits.quietWaitMs ? [{ type: "attempt.delayed", attempt }] : [];
  });
}

export function delayTimes(target: Target): number[] {
  return waiting(target).flatMap(({ delayed, queuedAt }) => (delayed ? [] : [queuedAt + limits.quietWaitMs]));
}

function waiting(target: Target): Attempt[] {
  return liveAttempts(target).filter(({ admittedAt }) => !admittedAt);
}

export function queueAttempts(target: Target): Fact[] {
  const { run } = target;
  if (run.status !== "running" || target.settingsProblem) return [];

  const tasks = tasksOf(target);
  const cap = Math.max(limits.attemptsPerTarget, limits.attemptsPerTask * tasks.length);
  const made = Object.keys(target.attempts).length;
  const route = routeOf(agent, target.settings.workerLabels);
  return tasks
    .filter(({ phase, problem }) => phase === "pending" && !problem)
    .map((task, index): Fact => {
      const problem = obstacle(target, task, run.attemptsMade + index >= cap);
      if (problem) return { type: "task.held", task: task.id, problem };
      return {
        type: "attempt.queued",
        task: task.id,
        attempt: attemptId(target, made + index + 1, agent),
        agent,
        route,
      };
    });
}

function obstacle(target: Target, task: Task, targetSpent: boolean): Problem | undefined {
  if (!target.issues[task.issue]?.text) return { code: "text_not_approved" };
  if (task.passes >= limits.passesPerTask) {
    return { code: "passes_spent", detail: resultOf(latestAttempt(target, task))?.handoff };
  }
  return targetSpent ? { code: "attempts_spent" } : undefined;
}
