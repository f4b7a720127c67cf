import { type BlockerState, type Ref, refTo } from "./blockers.ts";
import { type Graph, graphOf, type Need, upstreamIn } from "./graph.ts";
import type { Problem } from "./problem.ts";
import { remember } from "./remember.ts";
import type { Target } from "./state.ts";
import { closedAt, treeOf } from "./tree.ts";

/** Why a leaf's blockers do not let it start. */
export type Obstacle = { is: "waiting"; on: Ref[] } | Held;

export interface Held {
  is: "held";
  problem: Problem;
  /** The issue that a person must look at. Several tasks may be held by one. */
  at: number;
}

const flaws = [
  ["unknown", "blocker_unknown"],
  ["not planned", "blocker_not_planned"],
] as const;

/** By leaf. A sequence has an edge for every pair of tasks, so this is kept until a blocker's state can have changed. */
export const obstaclesOf: (target: Target) => ReadonlyMap<number, Obstacle | undefined> = remember(
  (target) => [graphOf(target), target.blockers, target.waived, doneLeaves(target).join()],
  (target) => {
    const graph = graphOf(target);
    const stateOf = statesIn(target);
    const cycles = cyclesIn(graph, stateOf);
    return new Map([...graph].map(([leaf, needs]) => [leaf, cycles.get(leaf) ?? obstacleAmong(needs, stateOf)]));
  },
);

/** The declared blockers that were closed as not planned, and that no writer has waived. */
export function unplannedBlockers(target: Target): Ref[] {
  const stateOf = statesIn(target);
  const needs = [...graphOf(target).values()].flat();
  return [...new Set(needs.filter((need) => stateOf(need) === "not planned").map(({ ref }) => ref))];
}

type StateOf = (need: Need) => BlockerState;

function statesIn(target: Target): StateOf {
  const own = new Map<Ref, BlockerState>();
  for (const issue of treeOf(target).keys()) {
    own.set(refTo(issue), target.issues[closedAt(target, issue) ?? 0]?.outline?.state ?? "open");
  }
  for (const leaf of doneLeaves(target)) own.set(refTo(leaf), "completed");

  return ({ ref, declaredBy }) => {
    const state = own.get(ref) ?? target.blockers[ref] ?? "unknown";
    // Order alone does not make one task depend on another, so a dropped one is just passed over.
    return state === "not planned" && (!declaredBy || target.waived.includes(ref)) ? "completed" : state;
  };
}

function doneLeaves(target: Target): number[] {
  return [...graphOf(target).keys()].filter((leaf) => target.tasks[leaf]?.phase === "done");
}

function obstacleAmong(needs: Need[], stateOf: StateOf): Obstacle | undefined {
  const unmet = needs.filter((need) => stateOf(need) !== "completed");
  for (const [state, code] of flaws) {
    const flawed = unmet.filter((need) => need.declaredBy && stateOf(need) === state);
    const at = flawed.at(-1)?.declaredBy;
    const refs = flawed.filter(({ declaredBy }) => declaredBy === at).map(({ ref }) => ref);
    if (at) return { is: "held", at, problem: { code, detail: refs.join(" ") } };
  }
  return unmet.length > 0 ? { is: "waiting", on: [...new Set(unmet.map(({ ref }) => ref))] } : undefined;
}

/** Only declared edges to open tasks count: order never closes a cycle, and a finished task waits for nothing. */
function cyclesIn(graph: Graph, stateOf: StateOf): Map<number, Held> {
  const counts = (need: Need): boolean => need.declaredBy !== undefined && stateOf(need) === "open";
  const upstream = upstreamIn(new Map([...graph].map(([leaf, needs]) => [leaf, needs.filter(counts)])));
  const held = new Map<number, Held>();
  for (const [at, before] of upstream) {
    if (!before.has(at) || held.has(at)) continue;
    const cycle = [...graph.keys()].filter((other) => before.has(other) && upstream.get(other)?.has(at));
    const problem: Problem = { code: "blockers_cycle", detail: cycle.map(refTo).join(" ") };
    for (const leaf of cycle) held.set(leaf, { is: "held", at, problem });
  }
  return held;
}
