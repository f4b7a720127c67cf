import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import { z } from "zod";
import type { Env } from "../hub.ts";
import { accountShape, appShape } from "../shapes/accounts.ts";
import { found } from "../state/refusal.ts";
import { type Call, checked, parseJson } from "./request.ts";

const codeLifeMs = 60 * 60_000;

const publicUrl = z
  .url({ abort: true })
  .refine((url) => !/^(localhost|127\..*|\[::1\])$/.test(new URL(url).hostname), "is not reachable over the Internet");

const manifestSchema = z.looseObject({
  name: z.string().max(34).optional(),
  url: z.url(),
  redirect_url: z.url(),
  hook_attributes: z.looseObject({ url: publicUrl }).optional(),
  default_events: z.array(z.string()).optional(),
  default_permissions: z.record(z.string(), z.enum(["read", "write", "admin"])).optional(),
});

/** There is one App here, so a manifest is exchanged for that App's credentials. */
export const manifestRoutes = new Hono<Env>()
  .post("/settings/apps/new", (c) => register(c, "maintainer"))
  .post("/organizations/:org/settings/apps/new", (c) => register(c, c.req.param("org")))
  .post("/app-manifests/:code/conversions", (c) => {
    const { hub } = c.var;
    const submitted = hub.store.manifests.get(c.req.param("code"));
    const { owner } = found(submitted && submitted.expiresAt > hub.clock.now() ? submitted : undefined);
    hub.store.manifests.delete(c.req.param("code"));
    const secrets = { pem: hub.app.privateKey, webhook_secret: hub.app.webhookSecret };
    const client = { client_id: `Iv1.${hub.app.id}`, client_secret: randomUUID() };
    return c.json({ ...appShape(hub), owner: accountShape(hub, owner), ...secrets, ...client }, 201);
  });

async function register(c: Call, login: string): Promise<Response> {
  const { store, clock } = c.var.hub;
  const owner = found(store.account(login));
  const form = await c.req.parseBody();
  const manifest = checked(manifestSchema, parseJson(String(form.manifest)));
  const code = randomUUID();
  store.manifests.set(code, { manifest, owner, expiresAt: clock.now() + codeLifeMs });

  const target = new URL(manifest.redirect_url);
  const state = c.req.query("state");
  target.searchParams.set("code", code);
  if (state) target.searchParams.set("state", state);
  return c.redirect(target);
}
