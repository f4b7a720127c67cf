import { readFile } from "node:fs/promises";
import { type Context, Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { streamSSE } from "hono/streaming";
import type { Config } from "../../config/config.ts";
import { Fault } from "../../core/problem.ts";
import { packaged } from "../../text/packaged.ts";
import { access } from "./access.ts";
import { boardPage } from "./board.ts";
import { follow } from "./follow.ts";
import { htmlOf } from "./html.ts";
import type { Page, Sources } from "./sources.ts";
import { TargetPages } from "./target.ts";
import { workersPage } from "./workers.ts";

const files = { "style.css": "text/css", "live.js": "text/javascript", "icon.svg": "image/svg+xml" };

const [none, self] = [["'none'"], ["'self'"]];
const contentSecurityPolicy = {
  defaultSrc: none,
  scriptSrc: self,
  styleSrc: self,
  imgSrc: self,
  connectSrc: self,
  formAction: self,
  baseUri: none,
  frameAncestors: none,
};

const missing: Page = { template: "missing", values: {}, status: 404 };

export function dashboardRoutes(config: Config, sources: Sources): Hono {
  const targets = new TargetPages(sources);

  function failed(error: unknown): Page {
    if (!(error instanceof Fault)) sources.log.warn({ err: error }, "Could not show a page of the dashboard");
    const reason = error instanceof Fault ? sources.secrets.redact(error.message) : null;
    return { template: "failed", values: { reason }, status: 500 };
  }

  /** Answers with the page. The page's script asks at the same address for a stream of its later versions. */
  async function show(c: Context, read: () => Promise<Page | undefined>): Promise<Response> {
    const look = async (): Promise<Page & { html: string }> => {
      const page = (await read().catch(failed)) ?? missing;
      return { ...page, html: htmlOf(page, c.req.path) };
    };
    if (c.req.method === "GET" && c.req.header("accept") === "text/event-stream") {
      c.header("x-accel-buffering", "no");
      return streamSSE(c, (stream) => follow(stream, sources.signals, look));
    }
    const { html, status = 200 } = await look();
    return c.html(html, status);
  }

  const routes = new Hono();
  routes.use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }), access(config));
  routes.use(async (c, next) => {
    await next();
    c.header("cache-control", "no-store");
  });

  routes.get("/", (c) => show(c, async () => boardPage(await sources.board.all(), c.req.query())));
  routes.get("/workers", (c) => show(c, () => workersPage(config, sources)));
  routes.get("/targets/:id{\\d+-\\d+}", (c) => {
    // A stream outlasts its handler, and Hono has then forgotten the route's parameters.
    const id = c.req.param("id");
    return show(c, () => targets.page(id, c.req.query("attempt")));
  });
  for (const [name, type] of Object.entries(files)) {
    routes.get(`/${name}`, async (c) =>
      c.body(await readFile(packaged("templates", "dashboard", name), "utf8"), 200, { "content-type": type }),
    );
  }
  routes.get("*", (c) => show(c, async () => missing));
  routes.all("*", (c) => c.text("The dashboard is read-only.", 405, { allow: "GET, HEAD" }));
  return routes;
}
