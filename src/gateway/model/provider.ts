import { type Dispatcher, request } from "undici";
import { Fault } from "../../core/problem.ts";
import type { Provider } from "../../core/provider.ts";
import { answerLimit } from "./limit.ts";

export type ProviderResponse = Dispatcher.ResponseData;

interface Call {
  /** Under the provider's base URL. */
  path: string;
  accept?: string;
  /** JSON. */
  body: string;
  /** The agent's own headers, of which a few are passed on. */
  headers: Record<string, string>;
  headersTimeoutMs: number;
  signal: AbortSignal;
}

/** The agents' headers that choose the wire format or keep a conversation on one cache. None chooses an account. */
const requestHeaders: readonly string[] = [
  "anthropic-beta",
  "anthropic-version",
  "originator",
  "session-id",
  "thread-id",
  "user-agent",
  "x-claude-code-session-id",
  "x-client-request-id",
  "x-codex-beta-features",
  "x-codex-exclude",
  "x-codex-exclude-stream-fields",
  "x-codex-turn-metadata",
  "x-codex-window-id",
  "x-openai-internal-codex-responses-lite",
];

/** Follows no redirect, so the key goes to one address only. */
export function callProvider(provider: Provider, call: Call): Promise<ProviderResponse> {
  const url = new URL(provider.baseUrl);
  url.pathname = url.pathname.replace(/\/*$/, call.path);
  const passed = Object.entries(call.headers).filter(([name]) => requestHeaders.includes(name));
  return request(url, {
    method: "POST",
    headers: {
      ...Object.fromEntries(passed),
      ...keyHeader(provider),
      "content-type": "application/json",
      accept: call.accept ?? "text/event-stream",
    },
    body: call.body,
    headersTimeout: call.headersTimeoutMs,
    signal: call.signal,
  });
}

export function isStream({ statusCode, headers }: ProviderResponse): boolean {
  return statusCode === 200 && String(headers["content-type"]).startsWith("text/event-stream");
}

/** Passes on the failures that an agent understands or should retry, and turns the rest into refusals. */
export async function relayFailure(provider: Provider, response: ProviderResponse): Promise<Response> {
  const status = response.statusCode;
  const body = withoutKey(provider, await response.body.text());
  // The body of these may quote a part of the key.
  if (status === 401 || status === 403) throw new Fault("model_key_refused", `The provider answered ${status}.`);
  if (status === 402) throw new Fault("model_usage_limit", body.slice(0, 1000));
  if (status === 429) return answerLimit(response.headers, body);
  if (![400, 408].includes(status) && status < 500) {
    throw new Fault("model_request_refused", `The provider answered ${status}: ${body.slice(0, 1000)}`);
  }

  const headers = new Headers({ "content-type": "application/json" });
  const seconds = Number(response.headers["retry-after"]);
  if (seconds >= 0) headers.set("retry-after", String(seconds));
  return new Response(body, { status, headers });
}

export function withoutKey({ key }: Provider, text: string): string {
  return key ? text.replaceAll(key, "[key]") : text;
}

function keyHeader({ key, header }: Provider): Record<string, string> {
  if (!key) return {};
  return { [header]: header.toLowerCase() === "authorization" ? `Bearer ${key}` : key };
}
