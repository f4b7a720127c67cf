import { latestAttempt, taskOf } from "../lookup.ts";
import type { Target, Task } from "../state.ts";
import { amend, type Folds } from "./fold.ts";

const untouched = {
  phase: "pending",
  attempt: undefined,
  passes: 0,
  overtaken: 0,
  problem: undefined,
  claimedBy: undefined,
  feedback: undefined,
  realigned: false,
} satisfies Partial<Task>;

export const taskFolds = {
  "task.added": (target, { task: id, issue, followUp, at }) => ({
    tasks: { ...target.tasks, [id]: { ...untouched, id, issue, followUp, addedAt: at } },
  }),

  "task.claimed": (target, { task, by }) => change(target, task, { claimedBy: by }),

  "task.held": (target, { task, problem }) => ({
    ...change(target, task, { problem }),
    stopsInARow: [...target.stopsInARow.slice(-1), { task, problem }],
  }),

  "task.returned": (target, { task, problem }) =>
    change(target, task, {
      phase: "pending",
      feedback: problem,
      ...(problem.code === "not_aligned" && { realigned: true }),
      ...(problem.code === "candidate_conflicts" && excuse(target, taskOf(target, task))),
    }),

  "task.completed": (target, { task }) => ({
    ...change(target, task, { phase: "done", problem: undefined, feedback: undefined }),
    stopsInARow: [],
  }),

  // Work that was on the branch and that a person took off is not offered to the next attempt.
  "task.reopened": (target, { task }) =>
    change(target, task, { phase: "pending", ...(taskOf(target, task).phase === "done" && { attempt: undefined }) }),

  "candidate.accepted": (target, { task }) => change(target, task, { phase: "landing", feedback: undefined }),
} satisfies Partial<Folds>;

/** To lose a race is no fault of the task's. Each loss takes another task's landing, so this cannot go on for ever. */
function excuse(target: Target, task: Task): Partial<Task> {
  const lost = target.branch.landed.length > (latestAttempt(target, task)?.landedBefore ?? Infinity);
  return lost ? { passes: Math.max(0, task.passes - 1), overtaken: task.overtaken + 1 } : {};
}

function change(target: Target, task: string, fields: Partial<Task>): Partial<Target> {
  return { tasks: amend(target.tasks, task, fields) };
}
