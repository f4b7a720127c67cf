import type { Next } from "hono";
import { getPath } from "hono/utils/url";
import type { Hub } from "../hub.ts";
import type { Call } from "../rest/request.ts";
import { fullName } from "../state/records.ts";

/** The route that a request is for. An Enterprise Server has git on its host, and its APIs only under `/api`. */
export function routeOf({ api, web }: Hub, request: Request): string {
  const path = getPath(request);
  if (api === web || /^\/[^/]+\/[^/]+\.git\//.test(path)) return path;
  if (path === "/api/graphql") return "/graphql";
  return /^\/api\/v3(?!\/graphql)(\/.*)/.exec(path)?.[1] ?? `/outside/the/api${path}`;
}

/** A repository's former name leads to it. A write is told to keep its method. */
export async function redirectMoved(c: Call, next: Next): Promise<Response | undefined> {
  const [, api, git] = /^\/repos\/([^/]+\/[^/]+)|^\/([^/]+\/[^/]+)\.git\//.exec(c.req.path) ?? [];
  const name = api ?? git ?? "";
  const moved = c.var.hub.store.movedFrom(name);
  if (!moved) return void (await next());
  return c.redirect(c.req.url.replace(`/${name}`, `/${fullName(moved)}`), c.req.method === "GET" ? 301 : 307);
}
