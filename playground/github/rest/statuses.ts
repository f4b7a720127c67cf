import { Hono } from "hono";
import { z } from "zod";
import type { Env } from "../hub.ts";
import { statusShape } from "../shapes/commits.ts";
import type { Status } from "../state/records.ts";
import { announce } from "../webhooks/announce.ts";
import { commitOf } from "./commits.ts";
import { pageOf } from "./page.ts";
import { bodyOf, type Call, characters, repositoryOf, writersAct } from "./request.ts";

const report = z.object({
  state: z.enum(["error", "failure", "pending", "success"]),
  context: z.string().default("default"),
  description: characters(140).nullable().default(null),
  target_url: z.url().nullable().default(null),
});

export const statusRoutes = new Hono<Env>()
  .post("/statuses/:sha", async (c) => {
    const repository = repositoryOf(c, "statuses");
    const act = writersAct(c, repository);
    const { hub, actor } = act;
    const { target_url: targetUrl, ...fields } = await bodyOf(c, report);
    const sha = await commitOf(repository, c.req.param("sha"));
    const status = {
      ...fields,
      id: hub.store.nextId(),
      sha,
      targetUrl,
      author: actor,
      createdAt: hub.clock.timestamp(),
    };
    repository.statuses.push(status);
    announce(act, repository, "status", { ...statusShape(hub, status), sha, commit: { sha } });
    return c.json(statusShape(hub, status), 201);
  })
  .get("/commits/:ref{.+}/statuses", async (c) => {
    const { statuses } = await statusesOf(c, c.req.param("ref"));
    return c.json(pageOf(c, statuses.reverse()).map((status) => statusShape(c.var.hub, status)));
  })
  .get("/commits/:ref{.+}/status", async (c) => {
    const { sha, statuses } = await statusesOf(c, c.req.param("ref"));
    const latest = [...new Map(statuses.map((status) => [status.context, status])).values()];
    const page = pageOf(c, latest).map((status) => statusShape(c.var.hub, status));
    return c.json({ sha, state: combined(latest), total_count: latest.length, statuses: page });
  });

async function statusesOf(c: Call, ref: string): Promise<{ sha: string; statuses: Status[] }> {
  const repository = repositoryOf(c, "statuses");
  const sha = await commitOf(repository, ref);
  return { sha, statuses: repository.statuses.filter((status) => status.sha === sha) };
}

function combined(statuses: Status[]): Status["state"] {
  if (statuses.some(({ state }) => state === "error" || state === "failure")) return "failure";
  return statuses.length > 0 && statuses.every(({ state }) => state === "success") ? "success" : "pending";
}
