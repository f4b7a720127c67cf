import { type Graph, upstreamIn } from "../graph.ts";
import { remember } from "../remember.ts";

/** Past these, nobody can read the picture. */
const most = { tasks: 50, arrows: 200 };

interface Arrow {
  from: number;
  to: number;
}

/** The graph's arrows, without those that a longer path implies. Null if a picture would not help. */
export const arrowsOf: (graph: Graph) => Arrow[] | null = remember((graph) => [graph], draw);

function draw(graph: Graph): Arrow[] | null {
  if (graph.size < 2 || graph.size > most.tasks) return null;
  const upstream = upstreamIn(graph);
  const implies = (other: number, from: number): boolean =>
    upstream.get(other)?.has(from) === true && !upstream.get(other)?.has(other);
  const arrows = [...graph.keys()].flatMap((to) => {
    const direct = directlyBefore(graph, to);
    return direct.filter((from) => !direct.some((other) => implies(other, from))).map((from) => ({ from, to }));
  });
  return arrows.length > most.arrows ? null : arrows;
}

function directlyBefore(graph: Graph, leaf: number): number[] {
  return [...new Set(graph.get(leaf)?.flatMap((need) => need.leaf ?? []))];
}
