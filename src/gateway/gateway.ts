import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Logger } from "pino";
import { ghApiHost } from "../agents/gh.ts";
import { Fault } from "../core/problem.ts";
import type { Api, Provider } from "../core/provider.ts";
import type { Grants } from "../ledger/grants.ts";
import { refusal, tryAgain } from "./answers.ts";
import { granted } from "./granted.ts";
import type { Dialect } from "./model/dialect.ts";
import { finalRefusals, messages } from "./model/messages.ts";
import { proxyModel } from "./model/proxy.ts";
import { responses } from "./model/responses.ts";

interface GatewayParts {
  grants: Grants;
  /** Serves the Responses API. */
  provider: Provider;
  /** Serves the Messages API. Without it, Claude Code cannot work. */
  anthropic?: Provider;
  log: Logger;
  /** Answers what `gh` asks for. Without it, computers cannot read GitHub. */
  github?: Hono;
  /** More that a computer may call, by the path under which each is served. */
  routes?: Record<string, Hono>;
  /** How long the provider may take to send its headers. A minute by default. */
  headersTimeoutMs?: number;
}

const maxRequestBytes: number = 32 * 1024 * 1024;

/** The one service that a computer may call. All its state is in Redis, so any process can serve it. */
export function createGateway({
  grants,
  provider,
  anthropic,
  log,
  github,
  routes = {},
  headersTimeoutMs = 60_000,
}: GatewayParts): Hono {
  const gateway = new Hono();

  gateway.use(async ({ req }, next) =>
    github && new URL(req.url).host === ghApiHost ? github.fetch(req.raw) : next(),
  );

  function serveModel(api: Api, dialect: Dialect, provider: Provider): void {
    gateway.post(
      `/v1/${api}`,
      granted(grants, api),
      bodyLimit({ maxSize: maxRequestBytes, onError: () => refusal({ code: "gateway_request_too_large" }) }),
      (context) => proxyModel(context, context.var.grant, { grants, dialect, provider, log, headersTimeoutMs }),
    );
  }
  serveModel("responses", responses, provider);
  gateway.use("/v1/messages", finalRefusals);
  if (anthropic) serveModel("messages", messages, anthropic);

  for (const [path, group] of Object.entries(routes)) gateway.route(path, group);

  gateway.notFound(() => refusal({ code: "gateway_request_refused", detail: "There is no such route." }, 404));
  gateway.onError((error) => {
    if (error instanceof Fault) return refusal(error.problem);
    log.error({ err: error }, "The gateway could not serve a request");
    return tryAgain(502, "The gateway could not serve the request.");
  });
  return gateway;
}
