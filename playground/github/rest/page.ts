import { z } from "zod";
import type { Issue } from "../state/records.ts";
import { type Call, queryOf } from "./request.ts";

const paging = z.object({
  page: z.coerce.number().int().min(1).catch(1),
  per_page: z.coerce.number().int().min(1).catch(30),
});

/** The page that the query asks for. It also sets the Link header. */
export function pageOf<T>(c: Call, items: T[]): T[] {
  const { page, per_page } = queryOf(c, paging);
  const size = Math.min(per_page, 100);
  const last = Math.ceil(items.length / size);
  const neighbours = { ...(page > 1 && { prev: page - 1, first: 1 }), ...(page < last && { next: page + 1, last }) };

  for (const [relation, number] of Object.entries(neighbours)) {
    const url = new URL(c.req.url);
    url.searchParams.set("page", String(number));
    c.header("link", `<${url}>; rel="${relation}"`, { append: true });
  }
  return items.slice((page - 1) * size, page * size);
}

export const since = z.iso
  .datetime({ offset: true })
  .transform((time) => Date.parse(time))
  .default(0);

const listing = z.object({
  state: z.enum(["open", "closed", "all"]).default("open"),
  sort: z.enum(["created", "updated"]).default("created"),
  direction: z.enum(["asc", "desc"]).default("desc"),
  since,
});

/** Filters and sorts by the parameters that the lists of issues and of pull requests share. */
export function listed<T extends Issue>(c: Call, issues: T[]): T[] {
  const query = queryOf(c, listing);
  const time = query.sort === "created" ? "createdAt" : "updatedAt";
  const matching = issues
    .filter(({ state }) => query.state === "all" || state === query.state)
    .filter(({ updatedAt }) => Date.parse(updatedAt) >= query.since)
    .sort((one, other) => Date.parse(one[time]) - Date.parse(other[time]));
  return query.direction === "asc" ? matching : matching.reverse();
}
