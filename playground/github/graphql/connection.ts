import { failure, type Resolvers } from "./context.ts";

export interface Paging {
  first?: number | null;
  last?: number | null;
  after?: string | null;
  before?: string | null;
}

/** A cursor holds an item's rank. A list whose items come, go and move gives ranks that outlast such changes. */
export function connection<T>(
  items: T[],
  { first, last, after, before }: Paging,
  present: (item: T) => Resolvers | Promise<Resolvers>,
  rankOf: (item: T, index: number) => number = (_item, index) => index,
): Resolvers {
  const from = after ? rankIn(after) : Number.NEGATIVE_INFINITY;
  const to = before ? rankIn(before) : Number.POSITIVE_INFINITY;
  const ranked = items.map((item, index) => ({ item, rank: rankOf(item, index) }));
  ranked.sort((one, other) => one.rank - other.rank);

  const between = ranked.filter(({ rank }) => from < rank && rank < to);
  const page = last ? between.slice(-last) : between.slice(0, first ?? 0);
  const [start, end] = [page.at(0), page.at(-1)];
  return {
    totalCount: items.length,
    nodes: () => page.map(({ item }) => present(item)),
    edges: () => page.map(({ item, rank }) => ({ cursor: cursorOf(rank), node: present(item) })),
    pageInfo: {
      hasPreviousPage: start !== undefined && start !== ranked.at(0),
      hasNextPage: end !== undefined && end !== ranked.at(-1),
      startCursor: start ? cursorOf(start.rank) : null,
      endCursor: end ? cursorOf(end.rank) : null,
    },
  };
}

export function byId({ id }: { id: number }): number {
  return id;
}

function cursorOf(rank: number): string {
  return btoa(`cursor:${rank}`);
}

function rankIn(cursor: string): number {
  const [, rank] = /^cursor:(-?\d+)$/.exec(Buffer.from(cursor, "base64").toString()) ?? [];
  if (!rank) throw failure("INVALID_CURSOR_ARGUMENTS", `\`${cursor}\` does not appear to be a valid cursor.`);
  return Number(rank);
}
