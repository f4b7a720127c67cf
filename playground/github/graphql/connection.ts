import { failure, type Resolvers } from "./context.ts";

export interface Paging {
  first?: number | null;
  last?: number | null;
  after?: string | null;
  before?: string | null;
}

/** A cursor names an item, not a place, so paging stays right when the list grows meanwhile. */
export function connection<T extends { id: number | string }>(
  items: T[],
  { first, last, after, before }: Paging,
  present: (item: T) => Resolvers,
): Resolvers {
  let start = after ? indexOf(items, after) + 1 : 0;
  let end = before ? indexOf(items, before) : items.length;
  if (first) end = Math.min(end, start + first);
  if (last) start = Math.max(start, end - last);

  const page = items.slice(start, end);
  return {
    totalCount: items.length,
    nodes: () => page.map(present),
    edges: () => page.map((item) => ({ cursor: cursorOf(item), node: present(item) })),
    pageInfo: {
      hasPreviousPage: start > 0,
      hasNextPage: end < items.length,
      startCursor: cursorOf(page.at(0)),
      endCursor: cursorOf(page.at(-1)),
    },
  };
}

function cursorOf(item: { id: number | string } | undefined): string | null {
  return item ? Buffer.from(`cursor:${item.id}`).toString("base64") : null;
}

function indexOf(items: { id: number | string }[], cursor: string): number {
  const wanted = Buffer.from(cursor, "base64").toString();
  const index = items.findIndex(({ id }) => `cursor:${id}` === wanted);
  if (index < 0) throw failure("INVALID_CURSOR_ARGUMENTS", `\`${cursor}\` does not appear to be a valid cursor.`);
  return index;
}
