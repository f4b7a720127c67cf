interface Page<T> {
  items: T[];
  pagination?: { hasNextPage: boolean };
}

/** The most that the server gives at once. */
const pageSize = 200;

export async function allPages<T>(ask: (which: { page: number; pageSize: number }) => Promise<Page<T>>): Promise<T[]> {
  const all: T[] = [];
  for (let page = 1; ; page++) {
    const { items, pagination } = await ask({ page, pageSize });
    all.push(...items);
    if (!pagination?.hasNextPage) return all;
  }
}
