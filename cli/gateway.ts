import type { Hono } from "hono";
import { createGateway } from "../src/gateway/gateway.ts";
import type { Foundation } from "./foundation.ts";

export function gatewayOf({ config, grants, log }: Foundation): Hono {
  const provider = { baseUrl: config.OPENAI_BASE_URL, key: config.OPENAI_API_KEY, header: config.OPENAI_AUTH_HEADER };
  return createGateway({ grants, provider, log });
}
