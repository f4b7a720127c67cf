import { gateOf, subIssuesElsewhere } from "./gate.ts";
import { isPlanning } from "./inquiry/plan.ts";
import { publishIsDue } from "./landing.ts";
import { liveAttempts, tasksOf } from "./lookup.ts";
import type { Problem } from "./problem.ts";
import { remember } from "./remember.ts";
import { standingOf, tasksThatAre } from "./standing.ts";
import type { Target, Task } from "./state.ts";

/** `held`: something needs a writer. `waiting`: all is well, but nothing can go on until a person or a blocker does. */
export type Stage = "new" | "working" | "waiting" | "held" | "ready" | "stopped" | "merged";

export interface Trouble {
  /** What it is about: a task's id, an issue's number, the key of a surface that GitHub refused, or a word. */
  subject: string;
  /** The issue that it is reported on. */
  at: number;
  problem: Problem;
  task?: Task;
}

export function stageOf(target: Target): Stage {
  const { status } = target.run;
  if (status !== "running") return status;
  if (troubles(target).length > 0) return "held";
  const gate = gateOf(target);
  if (gate.is === "open") return target.pullRequest ? "ready" : "working";
  return tasksThatAre(target, "ready").length > 0 || publishIsDue(target) ? "working" : "waiting";
}

/** Everything that needs a writer. */
export const troubles: (target: Target) => readonly Trouble[] = remember((target) => [target], findTroubles);

function findTroubles(target: Target): Trouble[] {
  const { settingsProblem, block, place, shown } = target;
  const about = (subject: string, problem: Problem | undefined): Trouble[] =>
    problem ? [{ subject, at: place.number, problem }] : [];
  const gate = gateOf(target);
  return [
    ...about("settings", settingsProblem),
    ...about("run", block),
    ...heldTasks(target),
    ...lackOfWorkers(target),
    ...subIssuesElsewhere(target).map((trouble) => ({ subject: `${trouble.at}`, ...trouble })),
    ...(gate.is === "refused" ? gate.problems.flatMap((problem) => about("gate", problem)) : []),
    ...Object.values(target.firings).flatMap(({ id, problem }) => about(`hook-${id}`, problem)),
    // A comment that GitHub refuses cannot be reported in a comment.
    ...Object.entries(shown).flatMap(([key, { problem }]) =>
      /^(pull-request|check)/.test(key) ? about(key, problem) : [],
    ),
  ];
}

function lackOfWorkers(target: Target): Trouble[] {
  const routes = target.unserved.filter((route) => liveAttempts(target).some((one) => one.route === route));
  const at = target.place.number;
  const detail = routes.map((route) => route.replace("+", ", with the labels ").replaceAll("+", " ")).join("\n");
  return routes.length > 0 ? [{ subject: `${at}`, at, problem: { code: "no_worker", detail } }] : [];
}

/** One cause that holds several tasks is one trouble. */
function heldTasks(target: Target): Trouble[] {
  const all = tasksOf(target).flatMap((task): Trouble[] => {
    const standing = standingOf(target, task);
    if (standing.is !== "held") return [];
    const { at, problem } = standing;
    // Factory is seeing to that itself.
    if (problem.code === "task_too_large" && isPlanning(target)) return [];
    return [task.problem ? { subject: task.id, at, problem, task } : { subject: `${at}`, at, problem }];
  });
  return [...new Map(all.map((trouble) => [`${trouble.subject} ${trouble.problem.code}`, trouble])).values()];
}
