import { attemptOf, taskOf, workSoFar } from "../lookup.ts";
import type { Receipt } from "../receipt.ts";
import type { Attempt, Ending, Target, Task } from "../state.ts";
import { noUsage } from "../usage.ts";
import { amend, type Folds } from "./fold.ts";

export const taskFolds = {
  "task.added": (target, { task, issue }) => ({
    tasks: {
      ...target.tasks,
      [task]: { id: task, issue, phase: "pending", attempt: undefined, passes: 0, problem: undefined },
    },
  }),

  "task.held": (target, { task, problem }) => change(target, task, { problem }),

  "task.completed": (target, { task }) => change(target, task, { phase: "done", problem: undefined }),

  // Work that was on the branch and that a person took off is not offered to the next attempt.
  "task.reopened": (target, { task }) =>
    change(target, task, { phase: "pending", ...(taskOf(target, task).phase === "done" && { attempt: undefined }) }),

  "candidate.accepted": (target, { task }) => change(target, task, { phase: "landing" }),

  "attempt.queued": (target, { task: taskId, attempt: id }) => {
    const { run } = target;
    const task = taskOf(target, taskId);
    const attempt: Attempt = {
      id,
      task: taskId,
      after: workSoFar(target, task)?.id,
      base: undefined,
      starts: 0,
      cancelled: false,
      ending: undefined,
      change: undefined,
      usage: noUsage,
      endedAt: undefined,
    };
    return {
      ...change(target, taskId, { phase: "attempting", attempt: id, passes: task.passes + 1 }),
      attempts: { ...target.attempts, [id]: attempt },
      run: run.status === "running" ? { ...run, attemptsMade: run.attemptsMade + 1 } : run,
    };
  },

  "attempt.started": (target, { attempt, base }) => ({
    attempts: amend(target.attempts, attempt, { base, starts: attemptOf(target, attempt).starts + 1 }),
  }),

  "attempt.finished": (target, receipt) => end(target, receipt, { kind: "finished", result: receipt.result }),

  "attempt.failed": (target, receipt) => end(target, receipt, { kind: "failed", problem: receipt.problem }),

  "attempt.aborted": (target, receipt) => end(target, receipt, { kind: "aborted" }),
} satisfies Partial<Folds>;

function change(target: Target, task: string, fields: Partial<Task>): Partial<Target> {
  return { tasks: amend(target.tasks, task, fields) };
}

function end(
  target: Target,
  receipt: Receipt<"attempt.finished" | "attempt.failed" | "attempt.aborted">,
  ending: Ending,
): Partial<Target> {
  const { attempt, usage, at } = receipt;
  return {
    ...change(target, attemptOf(target, attempt).task, { phase: "pending" }),
    attempts: amend(target.attempts, attempt, { ending, change: receipt.change, usage, endedAt: at }),
  };
}
