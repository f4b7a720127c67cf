import type { Hono } from "hono";
import { createGateway } from "../src/gateway/gateway.ts";
import { readOnlyGitHub } from "../src/gateway/github.ts";
import { Allowance, readLimits } from "../src/github/reads/allowance.ts";
import type { Foundation } from "./foundation.ts";

export function gatewayOf({ config, redis, grants, ledger, github, log }: Foundation): Hono {
  const provider = { baseUrl: config.OPENAI_BASE_URL, key: config.OPENAI_API_KEY, header: config.OPENAI_AUTH_HEADER };
  const allowance = new Allowance(redis, readLimits);
  return createGateway({ grants, provider, log, github: readOnlyGitHub({ grants, ledger, github, allowance, log }) });
}
