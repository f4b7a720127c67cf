import type { Answer } from "./proxy.ts";

export function pageOf(all: unknown[], query: URLSearchParams): Answer {
  const [page, pageSize] = [Number(query.get("page") ?? 1), Number(query.get("pageSize") ?? 20)];
  if (page < 1 || pageSize > 200) return [422, { detail: [] }];
  const items = all.slice((page - 1) * pageSize, page * pageSize);
  return [200, { items, pagination: { page, pageSize, hasNextPage: all.length > page * pageSize } }];
}
