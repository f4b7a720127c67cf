const box = { width: 192, height: 58 };
const gap = { across: 44, down: 16 };
const margin = 2;

export interface Node {
  id: string;
  /** The nodes that have an arrow to it. */
  after: string[];
}

interface Drawing<T> {
  width: number;
  height: number;
  box: typeof box;
  nodes: (T & Point)[];
  /** SVG paths. */
  arrows: string[];
}

interface Point {
  x: number;
  y: number;
}

/** Lays a graph out from left to right. Each node stands one column after the last that it waits for. */
export function draw<T extends Node>(nodes: T[]): Drawing<T> {
  const columns = columnsOf(nodes);
  const rows = Math.max(...columns.map(({ length }) => length));
  const placed = columns.flatMap((column, across) =>
    column.map((node, down) => ({
      ...node,
      x: margin + across * (box.width + gap.across),
      y: margin + (down + (rows - column.length) / 2) * (box.height + gap.down),
    })),
  );
  return {
    width: 2 * margin + columns.length * (box.width + gap.across) - gap.across,
    height: 2 * margin + rows * (box.height + gap.down) - gap.down,
    box,
    nodes: placed,
    arrows: placed.flatMap((to) => placed.filter(({ id }) => to.after.includes(id)).map((from) => arrow(from, to))),
  };
}

function columnsOf<T extends Node>(nodes: T[]): T[][] {
  if (nodes.length === 0) return [];
  const free = nodes.filter(({ after }) => !nodes.some(({ id }) => after.includes(id)));
  // On a cycle, no node is free.
  const column = free.length > 0 ? free : nodes.slice(0, 1);
  return [column, ...columnsOf(nodes.filter((node) => !column.includes(node)))];
}

function arrow(from: Point, to: Point): string {
  const [start, end] = [from.y + box.height / 2, to.y + box.height / 2];
  const [left, right] = [from.x + box.width, to.x - 2];
  const bend = right - gap.across / 2;
  return `M${left} ${start}H${right - gap.across + 2}C${bend} ${start} ${bend - 6} ${end} ${right - 6} ${end}H${right}`;
}
