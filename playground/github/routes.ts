import { setTimeout } from "node:timers/promises";
import { Hono, type Next } from "hono";
import { redirectMoved, routeOf } from "./access/addresses.ts";
import { authenticate, claimsToBeApp } from "./access/authenticate.ts";
import { gitRoutes } from "./git/smart-http.ts";
import { answerGraphql } from "./graphql/route.ts";
import type { Env, Hub } from "./hub.ts";
import { accountRoutes } from "./rest/accounts.ts";
import { appRoutes } from "./rest/apps.ts";
import { checkRunRoutes } from "./rest/check-runs.ts";
import { commentRoutes } from "./rest/comments.ts";
import { commitRoutes } from "./rest/commits.ts";
import { contentRoutes } from "./rest/contents.ts";
import { gitDataRoutes } from "./rest/git-data.ts";
import { issueRoutes } from "./rest/issues.ts";
import { linkRoutes } from "./rest/links.ts";
import { manifestRoutes } from "./rest/manifests.ts";
import { pullRoutes } from "./rest/pulls.ts";
import { refRoutes } from "./rest/refs.ts";
import type { Call } from "./rest/request.ts";
import { reviewRoutes } from "./rest/reviews.ts";
import { statusRoutes } from "./rest/statuses.ts";
import { triageRoutes } from "./rest/triage.ts";
import { Refusal } from "./state/refusal.ts";
import { deliveryRoutes } from "./webhooks/log-routes.ts";

// Commits come last: a ref may hold slashes, so their route would swallow the checks' and statuses'.
const repositoryRoutes = [
  commentRoutes,
  issueRoutes,
  triageRoutes,
  linkRoutes,
  pullRoutes,
  reviewRoutes,
  refRoutes,
  gitDataRoutes,
  contentRoutes,
  checkRunRoutes,
  statusRoutes,
  commitRoutes,
];

export function routes(hub: Hub): Hono<Env> {
  const app = new Hono<Env>({ getPath: (request) => routeOf(hub, request) });
  app.use((c, next) => {
    c.set("hub", hub);
    return next();
  });
  app.get("/_requests", (c) => c.json(hub.requests));
  app.use(redirectMoved);
  app.route("/", gitRoutes);

  app.use(recordRequest, injectFaults, identify, limitRate);
  app.post("/graphql", answerGraphql);
  for (const group of [appRoutes, deliveryRoutes, manifestRoutes, accountRoutes]) app.route("/", group);
  for (const group of repositoryRoutes) app.route("/repos/:owner/:repo", group);
  app.all("*", (c) => {
    hub.unknownRoutes.push(`${c.req.method} ${c.req.path}`);
    throw new Refusal(404, "Not Found");
  });
  return app.onError(errorResponse);
}

async function recordRequest(c: Call, next: Next): Promise<void> {
  await next();
  const request = { method: c.req.method, path: c.req.path, status: c.res.status };
  const byApp = claimsToBeApp(c.req.header("authorization"));
  if (byApp) c.var.hub.requests.push(request);
  c.var.hub.events.emit("request", { ...request, byApp });
}

async function injectFaults(c: Call, next: Next): Promise<void> {
  if (!claimsToBeApp(c.req.header("authorization"))) return next();
  const { faults } = c.var.hub;
  const fault = faults.forRequest(c.req.method, c.req.path, await c.req.text());
  if (faults.delayMs > 0) await setTimeout(faults.delayMs);
  if (!fault) return next();
  if (fault.when === "after") await next();
  throw new Refusal(fault.status, fault.message ?? "Server Error", { headers: fault.headers });
}

async function identify(c: Call, next: Next): Promise<void> {
  c.set("caller", await authenticate(c.var.hub, c.req.header("authorization")));
  await next();
}

/** GraphQL keeps its own account, because it must read a query to price it. */
async function limitRate(c: Call, next: Next): Promise<void> {
  if (c.var.caller.kind !== "installation" || c.req.path === "/graphql") return next();
  const { rateLimits, installation } = c.var.hub;
  const allowed = rateLimits.core.spend(1);
  for (const [name, value] of Object.entries(rateLimits.core.headers("core"))) c.header(name, value);
  if (!allowed) throw new Refusal(403, `API rate limit exceeded for installation ID ${installation.id}.`);
  if (c.req.method !== "GET" && c.req.path.startsWith("/repos/")) rateLimits.spendWrite();
  await next();
}

function errorResponse(error: Error, c: Call): Response {
  const { status, message, details } = error instanceof Refusal ? error : new Refusal(500, error.message);
  const body = {
    message,
    errors: details.errors,
    documentation_url: "https://docs.github.com/rest",
    status: `${status}`,
  };
  return c.json(body, status, details.headers);
}
