import { heldTree } from "../approval.ts";
import { latestAttempt, resultOf, workSoFar } from "../lookup.ts";
import { explain, type Problem } from "../problem.ts";
import { questionOf } from "../result.ts";
import { troubles } from "../stage.ts";
import type { Target, Task } from "../state.ts";
import type { Surface } from "../surface.ts";
import { treeOf } from "../tree.ts";

/** An edit notifies nobody, so each problem gets a comment of its own, which is marked once it no longer holds. */
export function problemComments(target: Target): Surface[] {
  const { run, place, shown } = target;
  if (run.status === "stopped") return [];

  // A plan's own comment says that it waits.
  const told =
    run.status === "running" ? troubles(target).filter(({ problem }) => problem.code !== "plan_awaits_run") : [];
  const open = told.map(
    ({ subject, at, problem, task }): Surface => ({
      kind: "comment",
      key: `problem:${subject}:${problem.code}:${target.runs}${task?.attempt ? `.${task.attempt}` : ""}`,
      issue: at,
      body: {
        template: "problem",
        own: target.settings.templates?.problem,
        values: {
          operator: operatorOf(target),
          onSubIssue: at !== place.number,
          tree: (task && heldTree(target, task)?.slice(0, 12)) ?? null,
          followUp: task?.followUp?.title ?? null,
          problem: explained(problem),
          ...tracesOf(target, task),
        },
      },
    }),
  );
  const keys = open.map(({ key }) => key);
  const past = Object.keys(shown).filter((key) => shown[key]?.id && key.startsWith("problem:") && !keys.includes(key));
  return [...open, ...past.map((key) => pastComment(target, key, keys))];
}

/** A problem that outlasts a writer's asking is told afresh, so its earlier comment must not call it mended. */
function pastComment(target: Target, key: string, open: string[]): Surface {
  const parts = key.split(":");
  const repeated = open.some((other) => other.startsWith(`${parts.slice(0, -1).join(":")}:`));
  // An answer makes no sense without its question.
  const result = resultOf(target.attempts[parts.at(-1)?.split(".")[1] ?? ""]);
  const question = parts.at(-2) === "agent_blocked" && result ? questionOf(result) : null;
  const body = { template: "resolved", values: { code: parts.at(-2), repeated, question } };
  return { kind: "comment", key, issue: homeOf(target, Number(parts[1])), body };
}

/** Where a comment about this issue belongs. Factory makes none on an issue that has left the target. */
export function homeOf(target: Target, issue: number): number {
  return treeOf(target).has(issue) ? issue : target.place.number;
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
