import { taskOf } from "../lookup.ts";
import type { Target, Task } from "../state.ts";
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
} satisfies Partial<Folds>;

function change(target: Target, task: string, fields: Partial<Task>): Partial<Target> {
  return { tasks: amend(target.tasks, task, fields) };
}
