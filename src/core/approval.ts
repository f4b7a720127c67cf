import { latestAttempt } from "./lookup.ts";
import type { ProblemCode } from "./problem.ts";
import type { Attempt, Target, Task } from "./state.ts";

/** What `/factory approve` can let through. */
const approvable: (ProblemCode | undefined)[] = ["needs_approval", "secret_found"];

/** The tree of the task's candidate, while that waits for a writer's approval. */
export function heldTree(target: Target, task: Task): string | undefined {
  return approvable.includes(task.problem?.code) ? latestAttempt(target, task)?.change?.tree : undefined;
}

export function isApproved({ trees }: Target, { change }: Attempt): boolean {
  return change !== undefined && trees[change.tree] === "approved";
}
