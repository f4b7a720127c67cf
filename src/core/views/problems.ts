import { latestAttempt, workSoFar } from "../lookup.ts";
import { explain, type Problem } from "../problem.ts";
import { troubles } from "../stage.ts";
import type { Target, Task } from "../state.ts";
import type { Surface } from "../surface.ts";

/** An edit notifies nobody, so each problem gets a comment of its own, which is marked once it no longer holds. */
export function problemComments(target: Target): Surface[] {
  const { run, place } = target;
  if (run.status === "stopped") return [];

  const open = (run.status === "running" ? troubles(target) : []).map(
    ({ subject, at, problem, task }): Surface => ({
      kind: "comment",
      key: `problem:${subject}:${problem.code}:${target.runs}`,
      issue: at,
      body: {
        template: "problem",
        values: { operator: operatorOf(target), problem: explained(problem), ...tracesOf(target, task) },
      },
    }),
  );
  const past = Object.entries(target.shown)
    .filter(([key, { id }]) => id && key.startsWith("problem:") && !open.some((surface) => surface.key === key))
    .map(
      ([key]): Surface => ({ kind: "comment", key, issue: place.number, body: { template: "resolved", values: {} } }),
    );
  return [...open, ...past];
}

/** What the task's last attempt left for people to look at. */
function tracesOf(target: Target, task: Task | undefined): object {
  const attempt = task && latestAttempt(target, task);
  return {
    kept: task ? keptWork(target, task) : null,
    refusedHosts: attempt?.refusedHosts ?? [],
    computer: task ? keptComputer(target, task) : null,
  };
}

export function keptComputer(target: Target, task: Task): object | null {
  const attempt = latestAttempt(target, task);
  return attempt?.keptUntil ? { name: attempt.id, until: attempt.keptUntil } : null;
}

export function keptWork(target: Target, task: Task): string | null {
  const attempt = task.phase === "done" ? undefined : workSoFar(target, task);
  return attempt?.change?.paths ? attempt.id : null;
}

export function explained({ code, detail }: Problem): object {
  return { code, detail: detail ?? null, ...explain(code) };
}

export function operatorOf({ run }: Target): string | null {
  return run.status === "running" ? run.operator.login : null;
}
