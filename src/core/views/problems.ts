import { tasksOf, workSoFar } from "../lookup.ts";
import { explain, type Problem } from "../problem.ts";
import type { Target, Task } from "../state.ts";
import type { Surface } from "../surface.ts";

interface Trouble {
  /** What it is about: a task's id, or the key of a surface that GitHub refused. */
  subject: string;
  problem: Problem;
  /** The attempt whose unlanded work is kept. */
  kept: string | null;
}

/** Everything that waits for a writer. */
export function troubles(target: Target): Trouble[] {
  const held = tasksOf(target).flatMap((task) => {
    return task.problem ? [{ subject: task.id, problem: task.problem, kept: keptWork(target, task) }] : [];
  });
  const refused = Object.entries(target.shown).flatMap(([key, { problem }]) =>
    problem && !key.startsWith("problem:") ? [{ subject: key, problem, kept: null }] : [],
  );
  return [...held, ...refused];
}

/** An edit notifies nobody, so each problem gets a comment of its own, which is marked once it no longer holds. */
export function problemComments(target: Target): Surface[] {
  const { run, place } = target;
  if (run.status === "stopped") return [];

  const open = (run.status === "running" ? troubles(target) : []).map(
    ({ subject, problem, kept }): Surface => ({
      kind: "comment",
      key: `problem:${subject}:${problem.code}:${target.runs}`,
      issue: place.number,
      body: { template: "problem", values: { operator: operatorOf(target), problem: explained(problem), kept } },
    }),
  );
  const past = Object.entries(target.shown)
    .filter(([key, { id }]) => id && key.startsWith("problem:") && !open.some((surface) => surface.key === key))
    .map(
      ([key]): Surface => ({ kind: "comment", key, issue: place.number, body: { template: "resolved", values: {} } }),
    );
  return [...open, ...past];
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
