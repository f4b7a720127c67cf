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
    addOrder(target, graph);
    return graph;
  },
);

/** The blockers that an issue names itself, natively or in its approved text. */
export function blockersOf({ issues }: Target, issue: number): Ref[] {
  const { text, outline } = issues[issue] ?? {};
  return [...new Set([...(outline?.linked ?? []), ...(Array.isArray(text?.blockers) ? text.blockers : [])])];
}

/** For each leaf, those that it waits for, directly or through others. It is among them if it is on a cycle. */
export function upstreamIn(graph: Graph): ReadonlyMap<number, ReadonlySet<number>> {
  const direct = new Map([...graph].map(([leaf, needs]) => [leaf, needs.flatMap((need) => need.leaf ?? [])]));
  return new Map([...graph.keys()].map((leaf) => [leaf, reach(leaf, (from) => direct.get(from) ?? [])]));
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

/** Has each issue that keeps the order wait for its lower-numbered siblings, but for those that wait for it. */
function addOrder(target: Target, graph: Graph): void {
  const waiters = new Map([...graph.keys()].map((leaf): [number, number[]] => [leaf, []]));
  for (const [leaf, needs] of graph) for (const need of needs) waiters.get(need.leaf ?? 0)?.push(leaf);

  for (const issue of [...treeOf(target).keys()].filter((issue) => keepsOrder(target, issue))) {
    const siblings = treeOf(target).get(target.issues[issue]?.outline?.parent ?? 0) ?? [];
    const earlier = siblings.filter((sibling) => sibling < issue).flatMap((sibling) => leavesOf(target, sibling));
    for (const leaf of leavesOf(target, issue)) {
      const downstream = reach(leaf, (from) => waiters.get(from) ?? []);
      for (const other of earlier.filter((other) => !downstream.has(other))) {
        graph.get(leaf)?.push({ ref: refTo(other), leaf: other, declaredBy: undefined });
        waiters.get(other)?.push(leaf);
      }
    }
  }
}

function reach(start: number, next: (from: number) => number[]): Set<number> {
  const reached = new Set(next(start));
  for (const leaf of reached) for (const other of next(leaf)) reached.add(other);
  return reached;
}
