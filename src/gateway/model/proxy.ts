import type { Context } from "hono";
import { type SSEStreamingApi, streamSSE } from "hono/streaming";
import type { Logger } from "pino";
import { errors } from "undici";
import type { Provider } from "../../core/provider.ts";
import { noUsage, type Usage } from "../../core/usage.ts";
import type { Grant, Grants, Reservation } from "../../ledger/grants.ts";
import { refusal, tryAgain } from "../answers.ts";
import type { Dialect } from "./dialect.ts";
import { modelEvents } from "./events.ts";
import { callProvider, isStream, type ProviderResponse, relayFailure, withoutKey } from "./provider.ts";

export interface ProxyParts {
  grants: Grants;
  dialect: Dialect;
  provider: Provider;
  log: Logger;
  headersTimeoutMs: number;
}

/** Reserves tokens, forwards one request to the model, streams the response back and settles. */
export async function proxyModel(context: Context, grant: Grant, parts: ProxyParts): Promise<Response> {
  const { grants, dialect, provider, log, headersTimeoutMs } = parts;
  const request = dialect.admit(await context.req.json().catch(() => undefined), grant);
  const { demand } = request;
  const reservation = await grants.reserve(grant, demand);
  if (reservation === "busy") return tryAgain(429, "Open streams hold the room for this one.", { "retry-after": "3" });
  if ("code" in reservation) return refusal(reservation);

  const call = { path: dialect.path, body: request.body(reservation.output), headers: context.req.header() };
  const estimate = { ...noUsage, input: demand.input };
  const { signal } = context.req.raw;

  let response: ProviderResponse;
  try {
    response = await callProvider(provider, { ...call, headersTimeoutMs, signal });
  } catch (error) {
    const mayBeBilled = signal.aborted || error instanceof errors.HeadersTimeoutError;
    await reservation.settle(mayBeBilled ? estimate : noUsage);
    if (!signal.aborted) log.warn({ err: error, attempt: grant.attempt }, "The model provider did not answer");
    return tryAgain(502, "The model provider did not answer.");
  }

  if (!isStream(response)) {
    await reservation.settle(noUsage);
    log.warn({ status: response.statusCode, attempt: grant.attempt }, "The model provider refused a request");
    return relayFailure(provider, response);
  }

  return streamSSE(context, async (stream) => {
    signal.addEventListener("abort", () => stream.abort());
    await relay(response, stream, { dialect, provider, reservation, estimate }).catch((error: unknown) => {
      if (!signal.aborted) log.warn({ err: error, attempt: grant.attempt }, "The model's stream broke off");
    });
  });
}

interface Relay {
  dialect: Dialect;
  provider: Provider;
  reservation: Reservation;
  estimate: Usage;
}

async function relay(
  from: ProviderResponse,
  to: SSEStreamingApi,
  { dialect, provider, reservation, estimate }: Relay,
): Promise<void> {
  let events = 0;
  try {
    for await (const { name, data, isError, usage } of modelEvents(from, dialect)) {
      events += 1;
      // Settled before the agent sees the end, so its next request meets the true balance.
      if (usage) await reservation.settle(usage);
      // Only errors are searched for the key: a local server's may be a common word, which the model must be free to write.
      await to.writeSSE({ event: name, data: isError ? withoutKey(provider, data) : data });
    }
  } finally {
    // A stream that ends with no count is billed all the same, at about one token for each event.
    await reservation.settle({ ...estimate, output: events });
  }
}
