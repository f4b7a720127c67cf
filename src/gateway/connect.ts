import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Redis } from "ioredis";
import { RateLimiterRedis, RateLimiterRes } from "rate-limiter-flexible";
import type { Config } from "../config/config.ts";
import { declaredConnections, secretsOf } from "../config/connections.ts";
import { scopesOf } from "../core/connection.ts";
import { AccessLog } from "../ledger/access-log.ts";
import type { Secrets } from "../text/secrets.ts";
import { refusal } from "./answers.ts";
import { type Caller, type CallerParts, callerOf } from "./connect/caller.ts";
import { Denial } from "./connect/denial.ts";
import { mint } from "./connect/mint.ts";
import { servePackage } from "./connect/registry.ts";
import { addressUnder, overridesMethod, relay, responseOf } from "./connect/relay.ts";
import { tokenOf } from "./granted.ts";

interface ConnectParts extends CallerParts {
  config: Pick<Config, "FACTORY_CONNECTIONS">;
  redis: Redis;
  secrets: Secrets;
}

type Route = "ready" | "credential" | "call" | "npm";

interface Call {
  route: Route;
  name: string;
  /** As it was sent, with its query. */
  path: string;
  request: Request;
}

/** How often one attempt, or one run of setup or the checks, may use each route. */
export const callLimits: Record<Route, number> = { ready: 200, credential: 500, call: 1000, npm: 20_000 };

const maxCallBytes: number = 8 * 2 ** 20;
const daySeconds: number = 24 * 3600;

/** Connected systems, at `/<route>/<connection>/<path>`. */
export function connectRoutes(parts: ConnectParts): Hono {
  const log = new AccessLog(parts.redis);
  const tooLarge = (): Response => answerOf(new Denial(413, `The body is over ${maxCallBytes / 2 ** 20} MiB.`));

  async function serve(request: Request, route: Route, name: string): Promise<Response> {
    const caller = await callerOf(parts, tokenOf(request));
    if (!caller) return refusal({ code: "gateway_token_refused" }, 401);
    if (!(await isUnderLimit(parts.redis, route, caller))) {
      return answerOf(new Denial(403, `All ${callLimits[route]} calls are used. Go on with what you have.`));
    }

    const { pathname, search } = new URL(request.url);
    const path = pathname.split("/").slice(4).join("/");
    const asked = parts.secrets.redactAll({ connection: name, method: request.method, path: `/${path}` });
    const fact = { ...asked, connection: asked.connection.slice(0, 40), path: asked.path.slice(0, 300) };
    try {
      const act = admit(parts, caller, { route, name, path: path + search, request });
      // The receipt comes first, so that nothing is done without one.
      if (route !== "ready") await log.record(caller.computer, { type: "connection.used", ...fact });
      return await act();
    } catch (error) {
      if (!(error instanceof Denial)) throw error;
      await log.record(caller.computer, { type: "connection.refused", ...fact, reason: error.message });
      return answerOf(error);
    }
  }

  const routes = new Hono().use(bodyLimit({ maxSize: maxCallBytes, onError: tooLarge }));
  for (const route of Object.keys(callLimits) as Route[]) {
    routes.all(`/${route}/:name/*`, ({ req }) => serve(req.raw, route, req.param("name")));
  }
  return routes;
}

/** Holds a call against the present declaration, and gives what carries it out. */
function admit({ config, secrets }: ConnectParts, caller: Caller, call: Call): () => Promise<Response> {
  const { route, name, path, request } = call;
  const scopes = scopesOf(declaredConnections(config), caller.repositoryId, caller.wishes);
  const scope = scopes.find(({ connection }) => connection.name === name);
  if (!scope || (!caller.isAgent && route !== "npm")) throw new Denial(403, "This task has no such connection.");
  const { connection, access } = scope;
  secrets.learn(secretsOf(connection));

  if (route === "ready") return async () => new Response();
  if (route === "credential" && "command" in connection) {
    return async () => {
      const credential = await mint(connection, access, caller);
      secrets.learn(credential.secrets);
      return Response.json(credential.answer);
    };
  }
  const methods = access === "write" ? ["GET", "POST", "PUT", "PATCH", "DELETE"] : ["GET"];
  if (!methods.includes(request.method) || overridesMethod(path)) {
    throw new Denial(403, `This task may call ${name} only with ${methods.join(", ")}.`);
  }
  if (route === "npm" && connection.kind === "npm") {
    return () => servePackage(connection, path, new URL(`/connect/npm/${name}/`, request.url).href, request);
  }
  if (route === "call" && (connection.kind === "http" || connection.kind === "jira")) {
    const url = addressUnder(connection, path);
    return async () => responseOf(await relay(connection, url, request, maxCallBytes));
  }
  throw new Denial(403, `${name} is of the kind ${connection.kind}, which is not used that way.`);
}

async function isUnderLimit(storeClient: Redis, route: Route, { account }: Caller): Promise<boolean> {
  const options = { keyPrefix: `factory:calls:${route}`, points: callLimits[route], duration: daySeconds };
  try {
    await new RateLimiterRedis({ storeClient, ...options }).consume(account);
    return true;
  } catch (error) {
    if (error instanceof RateLimiterRes) return false;
    throw error;
  }
}

/** npm prints `error`. */
function answerOf({ status, message }: Denial): Response {
  return Response.json({ error: message }, { status });
}
