import type { Hono } from "hono";
import { connectRoutes } from "../src/gateway/connect.ts";
import { createGateway } from "../src/gateway/gateway.ts";
import { readOnlyGitHub } from "../src/gateway/github.ts";
import { memoryRoutes } from "../src/gateway/memory.ts";
import { searchRoutes } from "../src/gateway/model/search.ts";
import { Allowance, readLimits } from "../src/github/reads/allowance.ts";
import type { Foundation } from "./foundation.ts";

export function gatewayOf(foundation: Foundation): Hono {
  const { config, redis, grants, ledger, github, log } = foundation;
  const provider = { baseUrl: config.OPENAI_BASE_URL, key: config.OPENAI_API_KEY, header: config.OPENAI_AUTH_HEADER };
  const allowance = new Allowance(redis, readLimits);
  const routes = {
    "/v1": searchRoutes({ grants, provider }),
    "/memory": memoryRoutes(foundation),
    "/connect": connectRoutes(foundation),
  };
  return createGateway({
    grants,
    provider,
    anthropic: { baseUrl: config.ANTHROPIC_BASE_URL, key: config.ANTHROPIC_API_KEY, header: "x-api-key" },
    log,
    routes,
    github: readOnlyGitHub({ grants, ledger, github, allowance, log }),
  });
}
