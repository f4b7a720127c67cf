import { randomBytes } from "node:crypto";
import { Hono } from "hono";
import { z } from "zod";
import { covers, grants, type Installation } from "../access/caller.ts";
import type { Env, Hub } from "../hub.ts";
import { appShape, installationShape, repositoryShape } from "../shapes/accounts.ts";
import type { Shape } from "../shapes/shape.ts";
import { timestamp } from "../state/clock.ts";
import { sameName } from "../state/records.ts";
import { found, Refusal } from "../state/refusal.ts";
import { pageOf } from "./page.ts";
import { bodyOf, type Call } from "./request.ts";

const tokenLifeMs = 60 * 60_000;

const Levels = z.record(z.string(), z.enum(["read", "write"]));

const narrowing = z.object({
  repositories: z.array(z.string()).max(500).default([]),
  repository_ids: z.array(z.number()).max(500).default([]),
  permissions: Levels.optional(),
});

export const appRoutes = new Hono<Env>()
  .get("/app", (c) => c.json(appShape(asApp(c))))
  .get("/app/installations", (c) => c.json(pageOf(c, [installationShape(asApp(c))])))
  .get("/app/installations/:id", (c) => c.json(installationShape(asInstalledApp(c))))
  .get("/repos/:owner/:repo/installation", (c) => {
    const hub = asApp(c);
    const repository = hub.store.repository(`${c.req.param("owner")}/${c.req.param("repo")}`);
    return c.json(found(repository?.installed ? installationShape(hub) : undefined));
  })
  .post("/app/installations/:id/access_tokens", async (c) => {
    const hub = asInstalledApp(c);
    const installation = mint(hub, await bodyOf(c, narrowing));
    const answer: Shape<"installation-token"> = {
      token: installation.token,
      expires_at: timestamp(installation.expiresAt),
      permissions: installation.permissions,
      repository_selection: "selected",
      repositories: installation.repositoryIds && repositoriesOf(hub, installation),
    };
    return c.json(answer, 201);
  })
  // On GitHub, the App's owner does this on its settings page, which has no API.
  .patch("/_app/permissions", async (c) => {
    if (c.var.caller.kind !== "user") throw new Refusal(403, "Only a person can change an App's permissions.");
    const { permissions } = c.var.hub.app;
    return c.json(Object.assign(permissions, await bodyOf(c, Levels)));
  })
  .get("/installation/repositories", (c) => {
    const repositories = repositoriesOf(c.var.hub, asInstallation(c));
    return c.json({ total_count: repositories.length, repositories: pageOf(c, repositories) });
  })
  .delete("/installation/token", (c) => {
    c.var.hub.tokens.delete(asInstallation(c).token);
    return c.body(null, 204);
  });

export function asApp(c: Call): Hub {
  if (c.var.caller.kind !== "app") throw new Refusal(401, "A JSON web token could not be decoded");
  return c.var.hub;
}

function asInstalledApp(c: Call): Hub {
  const hub = asApp(c);
  return found(c.req.param("id") === String(hub.installation.id) ? hub : undefined);
}

function asInstallation(c: Call): Installation {
  if (c.var.caller.kind === "installation") return c.var.caller;
  throw new Refusal(403, "You must authenticate with an installation access token.");
}

function repositoriesOf(hub: Hub, installation: Installation): Shape<"repository">[] {
  const covered = hub.store.repositories.filter((repository) => covers(installation, repository));
  return covered.map((repository) => repositoryShape(hub, repository));
}

function mint(hub: Hub, request: z.infer<typeof narrowing>): Installation {
  const permissions = { metadata: "read", ...(request.permissions ?? hub.app.permissions) };
  if (!Object.entries(permissions).every(([name, level]) => grants(hub.app.permissions, name, level))) {
    throw new Refusal(422, "The permissions requested are not granted to this installation.");
  }
  const installation: Installation = {
    kind: "installation",
    account: hub.app.bot,
    token: `ghs_${hub.app.id}_eyJ${[24, 288, 64].map((size) => randomBytes(size).toString("base64url")).join(".")}`,
    permissions,
    repositoryIds: chosenIds(hub, request),
    expiresAt: hub.clock.now() + tokenLifeMs,
  };
  hub.tokens.set(installation.token, installation);
  return installation;
}

function chosenIds(hub: Hub, request: z.infer<typeof narrowing>): number[] | undefined {
  const installed = hub.store.repositories.filter((repository) => repository.installed);
  const chosen = [
    ...request.repository_ids.map((id) => installed.find((repository) => repository.id === id)),
    ...request.repositories.map((name) => installed.find((repository) => sameName(repository.name, name))),
  ];
  if (chosen.length === 0) return undefined;
  return chosen.map((repository) => {
    if (repository) return repository.id;
    throw new Refusal(
      422,
      "There is at least one repository that does not exist or is not accessible to the parent installation.",
    );
  });
}
