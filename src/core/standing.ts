import { type BlockerState, type Ref, refTo } from "./blockers.ts";
import { type Graph, graphOf, type Need, upstreamOf } from "./graph.ts";
import { sameName } from "./labels.ts";
import { tasksOf } from "./lookup.ts";
import type { Problem } from "./problem.ts";
import { remember } from "./remember.ts";
import type { Target, Task } from "./state.ts";
import { closedAt, lineageOf } from "./tree.ts";

/** Where a task stands. It is worked out afresh from the graph, so a hold ends by itself once its cause is mended. */
export type Standing =
  { is: "done" | "skipped" | "human" | "ready" } | Held | { is: "waiting"; on: Ref[] } | { is: "hand-off"; to: string };

export interface Held {
  is: "held";
  problem: Problem;
  /** The issue that a person must look at. Several tasks may be held by one. */
  at: number;
}

const standings: (target: Target) => ReadonlyMap<string, Standing> = remember(
  (target) => [target.tasks, target.issues, target.blockers, target.waived, target.settings, target.run],
  (target) => {
    const open = declaredAmongOpen(target);
    return new Map(tasksOf(target).map((task) => [task.id, weigh(target, task, open)]));
  },
);

export function standingOf(target: Target, task: Task): Standing {
  return standings(target).get(task.id) ?? { is: "skipped" };
}

export function tasksThatAre(target: Target, ...wanted: Standing["is"][]): Task[] {
  return tasksOf(target).filter((task) => wanted.includes(standingOf(target, task).is));
}

/** The declared blockers that were closed as not planned, and that no writer has waived. */
export function unplannedBlockers(target: Target): Ref[] {
  const needs = [...graphOf(target).values()].flat();
  return [...new Set(needs.filter((need) => stateOf(target, need) === "not planned").map(({ ref }) => ref))];
}

/** Whose a sub-issue is: its own assignees', or else its nearest parent's. */
export function ownersOf(target: Target, issue: number): string[] {
  const assignees = lineageOf(target, issue).map((number) => target.issues[number]?.outline?.assignees ?? []);
  return assignees.slice(0, -1).find(({ length }) => length > 0) ?? [];
}

function weigh(target: Target, task: Task, open: Graph): Standing {
  const { issue, phase, problem, followUp } = task;
  const needs = followUp ? [] : graphOf(target).get(issue);
  if (!needs) return { is: "skipped" };
  if (phase === "done") return { is: "done" };
  if (closedAt(target, issue)) return { is: "skipped" };
  if (problem) return { is: "held", problem, at: issue };
  if (waitsForFollowUp(target, task)) return { is: "waiting", on: [] };
  if (followUp) return { is: "ready" };

  const held = flawOfText(target, issue) ?? flawOfLabels(target, issue) ?? flawOfNeeds(target, issue, needs, open);
  if (held) return held;
  const on = needs.filter((need) => stateOf(target, need) === "open").map(({ ref }) => ref);
  return on.length > 0 ? { is: "waiting", on: [...new Set(on)] } : ownership(target, task);
}

/** Follow-ups go one at a time, and nothing new begins while the base is being merged in. */
function waitsForFollowUp(target: Target, task: Task): boolean {
  if (task.phase !== "pending") return false;
  const first = tasksOf(target).find(({ followUp, phase, problem }) => followUp && phase !== "done" && !problem);
  return first !== undefined && first !== task && Boolean(task.followUp || first.followUp?.merges);
}

function flawOfText(target: Target, leaf: number): Held | undefined {
  for (const at of lineageOf(target, leaf).toReversed()) {
    const text = target.issues[at]?.text;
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

function flawOfNeeds(target: Target, leaf: number, needs: Need[], open: Graph): Held | undefined {
  const upstream = upstreamOf(open, leaf);
  if (upstream.has(leaf)) {
    const cycle = [...upstream].filter((other) => upstreamOf(open, other).has(leaf)).sort((a, b) => a - b);
    return {
      is: "held",
      at: cycle[0] ?? leaf,
      problem: { code: "blockers_cycle", detail: cycle.map(refTo).join(" ") },
    };
  }
  const codes = [
    ["unknown", "blocker_unknown"],
    ["not planned", "blocker_not_planned"],
  ] as const;
  for (const [state, code] of codes) {
    const flawed = needs.filter((need) => stateOf(target, need) === state);
    const at = flawed.at(-1)?.declaredBy;
    const refs = flawed.filter(({ declaredBy }) => declaredBy === at).map(({ ref }) => ref);
    if (at) return { is: "held", at, problem: { code, detail: refs.join(" ") } };
  }
  return undefined;
}

function ownership(target: Target, { issue, claimedBy }: Task): Standing {
  const { run, place } = target;
  if (issue !== place.number && target.issues[issue]?.outline?.forHuman) return { is: "human" };
  const [owner, second] = ownersOf(target, issue);
  if (second) return { is: "held", at: issue, problem: { code: "several_assignees" } };
  const agreed = [claimedBy, run.status === "running" ? run.operator.login : undefined];
  return !owner || agreed.some((login) => login && sameName(login, owner))
    ? { is: "ready" }
    : { is: "hand-off", to: owner };
}

function stateOf(target: Target, { ref, leaf, declaredBy }: Need): BlockerState {
  if (leaf && target.tasks[leaf]?.phase === "done") return "completed";
  const state = leaf ? stateOfLeaf(target, leaf) : (target.blockers[ref] ?? "unknown");
  // Order alone does not make one task depend on another, so a dropped one is just passed over.
  return state === "not planned" && (!declaredBy || target.waived.includes(ref)) ? "completed" : state;
}

function stateOfLeaf(target: Target, leaf: number): BlockerState {
  return target.issues[closedAt(target, leaf) ?? 0]?.outline?.state ?? "open";
}

/** The edges that can make a cycle: order never closes one, and a finished task waits for nothing. */
function declaredAmongOpen(target: Target): Graph {
  const edges = [...graphOf(target)].map(([leaf, needs]): [number, Need[]] => [
    leaf,
    needs.filter((need) => need.declaredBy && stateOf(target, need) === "open"),
  ]);
  return new Map(edges);
}
