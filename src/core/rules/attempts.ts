import type { Input } from "../input.ts";
import { limits } from "../limits.ts";
import { attemptOf, latestAttempt, resultOf, tasksOf } from "../lookup.ts";
import type { Problem } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { Target, Task } from "../state.ts";
import { judge } from "./outcome.ts";
import type { Rules, Ruling } from "./rule.ts";

export const attemptRules = {
  "attempt.start"(target, { attempt: id, base, prompt }): Ruling {
    const attempt = target.attempts[id];
    if (!attempt || attempt.ending) return "superseded";
    if (attempt.cancelled) return "stopped";
    return [{ type: "attempt.started", attempt: id, base, prompt }];
  },

  "attempt.end"(target, input): Ruling {
    const attempt = target.attempts[input.attempt];
    if (!attempt || attempt.ending) return "superseded";
    return [endOf(input), (after) => judge(attemptOf(after, attempt.id))];
  },
} satisfies Partial<Rules>;

function endOf({ attempt, ending, change, usage }: Input<"attempt.end">): Fact {
  const end = { attempt, change, usage };
  if (ending.kind === "finished") return { type: "attempt.finished", ...end, result: ending.result };
  if (ending.kind === "failed") return { type: "attempt.failed", ...end, problem: ending.problem };
  return { type: "attempt.aborted", ...end };
}

export function queueAttempts(target: Target): Fact[] {
  const { run } = target;
  if (run.status !== "running") return [];

  const tasks = tasksOf(target);
  const cap = Math.max(limits.attemptsPerTarget, limits.attemptsPerTask * tasks.length);
  const made = Object.keys(target.attempts).length;
  return tasks
    .filter(({ phase, problem }) => phase === "pending" && !problem)
    .map((task, index): Fact => {
      const problem = obstacle(target, task, run.attemptsMade + index >= cap);
      if (problem) return { type: "task.held", task: task.id, problem };
      return { type: "attempt.queued", task: task.id, attempt: attemptId(target, made + index + 1) };
    });
}

function obstacle(target: Target, task: Task, targetSpent: boolean): Problem | undefined {
  if (!target.issues[task.issue]?.text) return { code: "text_not_approved" };
  if (task.passes >= limits.passesPerTask) {
    return { code: "passes_spent", detail: resultOf(latestAttempt(target, task))?.handoff };
  }
  return targetSpent ? { code: "attempts_spent" } : undefined;
}

/** The stream's birth is part of the id, so a stream begun after the loss of Redis reuses no artifact. */
function attemptId(target: Target, count: number): string {
  return `${target.id}-${target.foundAt.toString(36)}-${count}`;
}
