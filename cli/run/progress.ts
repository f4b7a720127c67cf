import { refTo } from "../../src/core/blockers.ts";
import { latestAttempt, tasksOf } from "../../src/core/lookup.ts";
import { explain } from "../../src/core/problem.ts";
import { standingOf } from "../../src/core/standing.ts";
import type { Target, Task } from "../../src/core/state.ts";

/** One line for each thing that moves in a run, by its subject. A line that differs from the last is news. */
export function progressOf(target: Target): Map<string, string> {
  const { run, pullRequest } = target;
  const lines = new Map<string, string>();
  if (run.status !== "running") return lines;
  lines.set("run", `running for ${run.operator.login}`);
  for (const task of tasksOf(target)) lines.set(task.id, lineOf(target, task));
  if (pullRequest) lines.set("pull request", `pull request ${refTo(pullRequest.number)} is open`);
  return lines;
}

export function lineOf(target: Target, task: Task): string {
  return `${task.followUp?.title ?? `task ${refTo(task.issue)}`}: ${stepOf(target, task)}`;
}

export function stepOf(target: Target, task: Task): string {
  const standing = standingOf(target, task);
  switch (standing.is) {
    case "held":
      return `held. ${explain(standing.problem.code).cause}`;
    case "waiting":
      return `waiting for ${standing.on.join(", ") || "a follow-up"}`;
    case "human":
      return "waiting for a person";
    case "hand-off":
      return `waiting for ${standing.to} to say \`/factory run\``;
    case "ready":
      return stepOfWork(target, task);
    default:
      return standing.is;
  }
}

function stepOfWork(target: Target, task: Task): string {
  if (task.phase === "pending") return "waiting for its turn";
  if (task.phase === "landing") return "checking";
  if (!latestAttempt(target, task)?.base) return "waiting for a computer";
  return task.passes > 1 ? `working, on pass ${task.passes}` : "working";
}
