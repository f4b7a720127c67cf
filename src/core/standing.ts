import { labelledAt, soleAgent } from "./agent-choice.ts";
import { refTo } from "./blockers.ts";
import { graphOf } from "./graph.ts";
import { isPlanning, planOf } from "./inquiry/plan.ts";
import { sameName } from "./labels.ts";
import { tasksOf } from "./lookup.ts";
import { type Held, type Obstacle, obstaclesOf } from "./needs.ts";
import { remember } from "./remember.ts";
import type { Target, Task } from "./state.ts";
import { closedAt, lineageOf } from "./tree.ts";

/** Where a task stands. It is worked out afresh from the graph, so a hold ends by itself once its cause is mended. */
type Standing = { is: "done" | "skipped" | "human" | "ready" } | Obstacle | { is: "hand-off"; to: string };

const standings: (target: Target) => ReadonlyMap<string, Standing> = remember(
  (target) => [
    target.tasks,
    target.issues,
    target.blockers,
    target.waived,
    target.settings,
    target.run,
    target.inquiries,
    target.strays,
  ],
  (target) => {
    const tasks = tasksOf(target);
    const obstacles = obstaclesOf(target);
    const open = tasks.filter(({ followUp, phase, problem }) => followUp && phase !== "done" && !problem);
    const next = open.find(({ phase }) => phase !== "pending") ?? open[0];
    return new Map(tasks.map((task) => [task.id, weigh(target, task, obstacles.get(task.issue), next)]));
  },
);

export function standingOf(target: Target, task: Task): Standing {
  return standings(target).get(task.id) ?? { is: "skipped" };
}

export function tasksThatAre(target: Target, ...wanted: Standing["is"][]): Task[] {
  return tasksOf(target).filter((task) => wanted.includes(standingOf(target, task).is));
}

/** Whose a sub-issue is: its own assignees', or else its nearest parent's. */
export function ownersOf(target: Target, issue: number): string[] {
  return target.issues[assignedAt(target, issue)]?.outline?.assignees ?? [];
}

/** The nearest issue with an assignee among a sub-issue and its parents, the target aside, or 0. */
function assignedAt(target: Target, issue: number): number {
  const subIssues = lineageOf(target, issue).slice(0, -1);
  return subIssues.find((number) => target.issues[number]?.outline?.assignees.length) ?? 0;
}

function weigh(target: Target, task: Task, obstacle: Obstacle | undefined, nextFollowUp: Task | undefined): Standing {
  const { issue, phase, problem, followUp } = task;
  if (!followUp && !graphOf(target).has(issue)) return { is: "skipped" };
  if (phase === "done") return { is: "done" };
  if (closedAt(target, issue)) return { is: "skipped" };
  if (problem) return { is: "held", problem, at: issue };

  const standing: Standing = followUp
    ? { is: "ready" }
    : (flawOfPlan(target, task) ??
      flawOfText(target, issue) ??
      flawOfLabels(target, issue) ??
      flawOfAgent(target, task) ??
      obstacle ??
      ownership(target, task));
  return standing.is === "ready" && waitsFor(task, nextFollowUp) ? { is: "waiting", on: [] } : standing;
}

/** A parked task waits for its reset. Follow-ups go one at a time, and nothing new begins while the base is being merged in. */
function waitsFor(task: Task, next: Task | undefined): boolean {
  if (task.phase === "pending" && task.parked) return true;
  if (task.phase !== "pending" || !next || next === task) return false;
  return Boolean(task.followUp || next.followUp?.merges);
}

/** Nothing begins or lands under an issue that is being split, and nothing begins while its parts lie elsewhere. */
function flawOfPlan(target: Target, { issue, phase }: Task): Standing | undefined {
  if (lineageOf(target, issue).includes(isPlanning(target)?.issue ?? 0)) return { is: "waiting", on: [] };
  const strays = target.strays.map(refTo).filter((ref) => !target.waived.includes(ref));
  if (phase !== "pending" || strays.length === 0) return undefined;
  return { is: "held", at: target.place.number, problem: { code: "children_unlinked", detail: strays.join(" ") } };
}

function flawOfText(target: Target, leaf: number): Held | undefined {
  for (const at of lineageOf(target, leaf).toReversed()) {
    const text = target.issues[at]?.text;
    const plan = text ? undefined : planOf(target, at);
    if (plan) return { is: "held", at: plan.issue, problem: { code: "plan_awaits_run" } };
    if (!text) return { is: "held", at, problem: { code: "text_not_approved" } };
    if (text.blockers === "unclear") return { is: "held", at, problem: { code: "blockers_unclear" } };
  }
  return undefined;
}

function flawOfLabels({ issues, place, settings }: Target, at: number): Held | undefined {
  const outline = issues[at]?.outline;
  if (at === place.number || outline?.forAgent !== outline?.forHuman) return undefined;
  const code = outline?.forAgent ? "state_labels_clash" : "state_label_missing";
  return { is: "held", at, problem: { code, detail: `${settings.labels.agent}\n${settings.labels.human}` } };
}

function flawOfAgent(target: Target, { issue, phase }: Task): Held | undefined {
  const choice = phase === "pending" ? labelledAt(target, issue) : undefined;
  if (!choice || soleAgent(choice.names) || target.issues[issue]?.outline?.forHuman) return undefined;
  return { is: "held", at: choice.at, problem: { code: "agent_label_unclear", detail: choice.names.join("\n") } };
}

function ownership(target: Target, { issue, claimedBy }: Task): Standing {
  const { run, place } = target;
  if (issue !== place.number && target.issues[issue]?.outline?.forHuman) return { is: "human" };
  const [owner, second] = ownersOf(target, issue);
  if (second) return { is: "held", at: assignedAt(target, issue), problem: { code: "several_assignees" } };
  const agreed = [claimedBy, run.status === "running" ? run.operator.login : undefined];
  return !owner || agreed.some((login) => login && sameName(login, owner))
    ? { is: "ready" }
    : { is: "hand-off", to: owner };
}
