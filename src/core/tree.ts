import { remember } from "./remember.ts";
import type { Target } from "./state.ts";

/** The target and its sub-issues, each with its children in ascending order. */
export const treeOf: (target: Target) => ReadonlyMap<number, number[]> = remember(
  ({ issues }) => [issues],
  ({ issues }) => {
    const outlined = Object.entries(issues).filter(([, { outline }]) => outline);
    const tree = new Map(outlined.map(([number]): [number, number[]] => [Number(number), []]));
    for (const [number, { outline }] of outlined) tree.get(outline?.parent ?? 0)?.push(Number(number));
    return tree;
  },
);

/** The issue, its parent, and so on up to the target. */
export function lineageOf(target: Target, issue: number): number[] {
  const parent = target.issues[issue]?.outline?.parent;
  return parent ? [issue, ...lineageOf(target, parent)] : [issue];
}

/** The issues at or under this one where the work is done. */
export function leavesOf(target: Target, issue: number): number[] {
  const children = treeOf(target).get(issue);
  if (!children) return [];
  const isLeaf = children.length === 0 && target.issues[issue]?.outline?.elsewhere.length === 0;
  return isLeaf ? [issue] : children.flatMap((child) => leavesOf(target, child));
}

/** The nearest closed issue among a sub-issue and its parents. */
export function closedAt(target: Target, issue: number): number | undefined {
  return lineageOf(target, issue)
    .slice(0, -1)
    .find((number) => target.issues[number]?.outline?.state !== "open");
}
