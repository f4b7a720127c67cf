import { taskOf } from "./lookup.ts";
import type { Attempt, Steer, Target } from "./state.ts";
import { lineageOf } from "./tree.ts";

/** A steer on a sub-issue is for that task, or the tasks under it. Any other is for every task. */
export function steersFor(target: Target, { task }: Attempt): Steer[] {
  const lineage = lineageOf(target, taskOf(target, task).issue);
  return target.steers.filter(({ issue }) => issue === undefined || lineage.includes(issue));
}

export function unheard(target: Target, attempt: Attempt): Steer[] {
  return steersFor(target, attempt).filter(({ id }) => !attempt.heard.includes(id));
}

export function wasDelivered(target: Target, { id }: Steer): boolean {
  return Object.values(target.attempts).some(({ heard }) => heard.includes(id));
}
