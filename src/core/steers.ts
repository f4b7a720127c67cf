import { hears } from "./inquiry/supervision.ts";
import { taskOf } from "./lookup.ts";
import type { Attempt, Steer, Target, Task } from "./state.ts";
import { lineageOf } from "./tree.ts";

/** A steer on a sub-issue is for that task, the tasks under it, or the follow-up made for it. Any other is for all. */
export function isFor(target: Target, steer: Steer, task: Task): boolean {
  const inquiry = target.inquiries.find(({ id }) => id === task.followUp?.probe?.inquiry);
  if (inquiry) return hears(inquiry, steer);
  const { id, issue } = steer;
  if (issue === undefined || task.followUp?.answers?.steers.includes(id)) return true;
  return lineageOf(target, task.issue).includes(issue);
}

export function steersFor(target: Target, { task }: Attempt): Steer[] {
  return target.steers.filter((steer) => isFor(target, steer, taskOf(target, task)));
}

export function unheard(target: Target, attempt: Attempt): Steer[] {
  return steersFor(target, attempt).filter(({ id }) => !attempt.heard.includes(id));
}

export function wasDelivered(target: Target, { id }: Steer): boolean {
  return Object.values(target.attempts).some(({ heard }) => heard.includes(id));
}
