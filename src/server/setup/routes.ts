import { randomUUID } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Logger } from "pino";
import { liquidWith } from "../../text/liquid.ts";
import { packaged } from "../../text/packaged.ts";
import { Form, readChoices } from "./choices.ts";
import { type AppCredentials, type CreatedApp, completeManifest, redeem, registrationUrl } from "./manifest-flow.ts";

export interface SetupOptions {
  /** GitHub's own origin, such as `https://github.com`. */
  webUrl: string;
  apiUrl: string;
  /** What the form suggests, if Factory knows its public address. */
  webhookUrl: string | undefined;
  save(credentials: AppCredentials): Promise<void>;
  log: Pick<Logger, "info" | "error">;
}

type Routes = Hono<{ Bindings: HttpBindings }>;

const pages = liquidWith({ root: packaged("templates", "setup"), extname: ".html", outputEscape: "escape" });

/** Refusing other names keeps out a web page whose own name has been pointed at 127.0.0.1. */
const ownHost = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/** `done` is called once the credentials are saved and the browser has been sent on. */
export function setupRoutes({ webUrl, apiUrl, webhookUrl, save, log }: SetupOptions, done: () => void): Routes {
  const state = randomUUID();
  // Kept until it is saved: GitHub hands over the key only once.
  let redeemed: CreatedApp | undefined;

  const routes: Routes = new Hono();
  routes.use(secureHeaders({ contentSecurityPolicy: { defaultSrc: ["'none'"], styleSrc: ["'unsafe-inline'"] } }));
  routes.use(bodyLimit({ maxSize: 16_384 }));
  routes.use(async (c, next): Promise<Response | undefined> => {
    if (!ownHost.test(c.req.header("host") ?? "")) return c.text("Open this page at 127.0.0.1 or localhost.", 403);
    if (c.req.path !== "/" && c.req.query("state") !== state) return page(c, "stale", {}, 403);
    await next();
    return undefined;
  });

  routes.get("/", (c) => page(c, "choose", { state, form: Form.parse({ webhookUrl }) }));

  routes.post("/review", async (c) => {
    const form = Form.parse(await c.req.parseBody());
    const choices = readChoices(form);
    if ("mistake" in choices) return page(c, "choose", { state, form, ...choices }, 422);
    const manifest = completeManifest(choices, new URL("/created", c.req.url).href);
    return page(c, "review", { ...choices, manifest, action: registrationUrl(webUrl, choices, state) });
  });

  routes.get("/created", async (c) => {
    redeemed ??= await redeem(apiUrl, c.req.query("code") ?? "");
    const { credentials, installUrl } = redeemed;
    await save(credentials);
    log.info(`Created the GitHub App ${credentials.slug}. Install it at ${installUrl}`);
    if (c.env.outgoing.closed) done();
    else c.env.outgoing.once("close", done);
    return c.redirect(installUrl, 303);
  });

  routes.onError((error, c) => {
    log.error({ err: error }, "Could not finish creating the GitHub App");
    return page(c, "failed", { reason: error.message, unsaved: redeemed !== undefined }, 500);
  });
  return routes;
}

async function page(c: Context, name: string, values: object, status: ContentfulStatusCode = 200): Promise<Response> {
  return c.html(await pages.renderFile(name, values), status, { "cache-control": "no-store" });
}
