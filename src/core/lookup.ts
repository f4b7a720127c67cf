import type { DeliveryResult } from "./result.ts";
import type { Attempt, Target, Task } from "./state.ts";
import { addUsage, noUsage, type Usage } from "./usage.ts";

/** The tasks that deliver. An inquiry's are in the same table, but no part of the run. */
export function tasksOf(target: Target): Task[] {
  return Object.values(target.tasks).filter(({ followUp }) => !followUp?.probe);
}

export function taskOf(target: Target, id: string): Task {
  const task = target.tasks[id];
  if (!task) throw new Error(`Target ${target.id} has no task ${id}`);
  return task;
}

export function attemptOf(target: Target, id: string): Attempt {
  const attempt = target.attempts[id];
  if (!attempt) throw new Error(`Target ${target.id} has no attempt ${id}`);
  return attempt;
}

export function latestAttempt(target: Target, task: Task): Attempt | undefined {
  return task.attempt ? attemptOf(target, task.attempt) : undefined;
}

export function resultOf(attempt: Attempt | undefined): DeliveryResult | undefined {
  return attempt?.ending?.kind === "finished" ? attempt.ending.result : undefined;
}

/** What the agent said of a task that is done. A person may have done it after the agent gave up, and then there is nothing. */
export function deliveredResult(target: Target, task: Task): DeliveryResult | undefined {
  const delivered = task.phase === "done" && (task.followUp || target.branch.landed.includes(task.attempt ?? ""));
  return delivered ? resultOf(latestAttempt(target, task)) : undefined;
}

/** The task's latest attempt that left work or a result. One that was cut short with neither does not hide the one before. */
export function workSoFar(target: Target, task: Task): Attempt | undefined {
  const latest = latestAttempt(target, task);
  if (!latest || latest.change?.paths || resultOf(latest)) return latest;
  return latest.after ? attemptOf(target, latest.after) : undefined;
}

export function liveAttempts(target: Target): Attempt[] {
  return Object.values(target.tasks)
    .filter(({ phase, problem }) => phase === "attempting" && !problem)
    .flatMap((task) => latestAttempt(target, task) ?? []);
}

export function titleOfTask(target: Target, { followUp, issue }: Task): string {
  return followUp?.title ?? titleOf(target, issue);
}

export function titleOf(target: Target, issue: number): string {
  return target.issues[issue]?.text?.title ?? `Issue ${issue}`;
}

export function usageOf(target: Target): Usage {
  return [...Object.values(target.attempts), ...target.inquiries].reduce(
    (total, { usage }) => addUsage(total, usage),
    noUsage,
  );
}
