import { type Ref, refTo } from "./blockers.ts";
import { remember } from "./remember.ts";
import type { Target } from "./state.ts";
import { leavesOf, lineageOf, treeOf } from "./tree.ts";

/** One thing that a leaf waits for. */
export interface Need {
  ref: Ref;
  /** Set if it is another leaf of this target. */
  leaf: number | undefined;
  /** The issue that asks for it: the leaf or one of its parents. Undefined if it follows from the order alone. */
  declaredBy: number | undefined;
}

export type Graph = ReadonlyMap<number, Need[]>;

/** The target's leaves in ascending order, each with what it waits for. */
export const graphOf: (target: Target) => Graph = remember(
  ({ issues, settings }) => [issues, settings.order],
  (target) => {
    const leaves = leavesOf(target, target.place.number).sort((a, b) => a - b);
    const graph = new Map(leaves.map((leaf) => [leaf, declaredNeeds(target, leaf)]));
    for (const issue of treeOf(target).keys()) if (keepsOrder(target, issue)) addOrder(target, graph, issue);
    return graph;
  },
);

/** The blockers that an issue names itself, natively or in its approved text. */
export function blockersOf({ issues }: Target, issue: number): Ref[] {
  const { text, outline } = issues[issue] ?? {};
  return [...new Set([...(outline?.linked ?? []), ...(Array.isArray(text?.blockers) ? text.blockers : [])])];
}

/** The leaves that this one waits for, directly or through others. It is among them if it is on a cycle. */
export function upstreamOf(graph: Graph, leaf: number): Set<number> {
  return reach(leaf, (from) => graph.get(from)?.flatMap((need) => need.leaf ?? []) ?? []);
}

function declaredNeeds(target: Target, leaf: number): Need[] {
  return lineageOf(target, leaf).flatMap((declaredBy) =>
    blockersOf(target, declaredBy).flatMap((ref): Need[] => {
      const leaves = ref.startsWith("#") ? leavesOf(target, Number(ref.slice(1))) : [];
      if (leaves.length === 0) return [{ ref, leaf: undefined, declaredBy }];
      return leaves.map((other) => ({ ref: refTo(other), leaf: other, declaredBy }));
    }),
  );
}

function keepsOrder(target: Target, issue: number): boolean {
  const { order } = target.settings;
  if (order !== "auto") return order === "sequence";
  return target.issues[issue]?.text?.blockers === undefined && blockersOf(target, issue).length === 0;
}

/** Has the issue wait for each lower-numbered sibling, unless that would close a cycle. */
function addOrder(target: Target, graph: Map<number, Need[]>, issue: number): void {
  const siblings = treeOf(target).get(target.issues[issue]?.outline?.parent ?? 0) ?? [];
  const earlier = siblings.filter((sibling) => sibling < issue).flatMap((sibling) => leavesOf(target, sibling));
  for (const leaf of leavesOf(target, issue)) {
    const waiters = reach(leaf, (from) => waitersOf(graph, from));
    const free = earlier.filter((other) => !waiters.has(other));
    graph.get(leaf)?.push(...free.map((other) => ({ ref: refTo(other), leaf: other, declaredBy: undefined })));
  }
}

function waitersOf(graph: Graph, leaf: number): number[] {
  return [...graph].flatMap(([other, needs]) => (needs.some((need) => need.leaf === leaf) ? [other] : []));
}

function reach(start: number, next: (from: number) => number[]): Set<number> {
  const reached = new Set(next(start));
  for (const leaf of reached) for (const other of next(leaf)) reached.add(other);
  return reached;
}
