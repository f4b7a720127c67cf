import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { Fault } from "../../core/problem.ts";
import { noUsage } from "../../core/usage.ts";
import type { Grant } from "../../ledger/grants.ts";
import { refusal, tryAgain } from "../answers.ts";
import { granted } from "../granted.ts";
import { callProvider, relayFailure } from "./provider.ts";
import type { ProxyParts } from "./proxy.ts";
import { tokensIn } from "./request.ts";

const searchPath = "/alpha/search";

/** Codex also sends the conversation so far, which a search does not need. */
const SearchRequest = z.object({
  id: z.string(),
  commands: z.looseObject({}).optional(),
  settings: z.looseObject({}).optional(),
  max_output_tokens: z.int().min(1).optional(),
});

const maxRequestBytes = 4 * 1024 * 1024;
const longestResult = 10_000;
const headersTimeoutMs = 60_000;

type SearchParts = Pick<ProxyParts, "grants" | "provider">;

/** For its newer models, Codex searches the web by a call of its own, and offers no hosted tool. */
export function searchRoutes(parts: SearchParts): Hono {
  return new Hono().post(
    searchPath,
    granted(parts.grants, "responses"),
    bodyLimit({ maxSize: maxRequestBytes, onError: () => refusal({ code: "gateway_request_too_large" }) }),
    (context) => search(context, context.var.grant, parts),
  );
}

async function search(context: Context, grant: Grant, { grants, provider }: SearchParts): Promise<Response> {
  if (!grant.webSearch) throw new Fault("gateway_request_refused", "This task may not search the web.");
  const { data, error } = SearchRequest.safeParse(await context.req.json().catch(() => undefined));
  if (error) throw new Fault("gateway_request_refused", z.prettifyError(error).slice(0, 1000));

  const input = tokensIn(JSON.stringify(data));
  const reservation = await grants.reserve(grant, { input, output: data.max_output_tokens ?? longestResult });
  if (reservation === "busy") return tryAgain(429, "Open streams hold the room for this one.", { "retry-after": "3" });
  if ("code" in reservation) return refusal(reservation);

  const body = JSON.stringify({ ...data, model: grant.model, max_output_tokens: reservation.output });
  const call = { body, headers: context.req.header(), headersTimeoutMs, signal: context.req.raw.signal };
  try {
    const response = await callProvider(provider, { ...call, path: searchPath, accept: "application/json" });
    if (response.statusCode !== 200) return await relayFailure(provider, response);
    const found = await response.body.text();
    // The provider gives no count for a search.
    await reservation.settle({ ...noUsage, input, output: Math.min(tokensIn(found), reservation.output) });
    return new Response(found, { headers: { "content-type": "application/json" } });
  } finally {
    await reservation.settle(noUsage);
  }
}
