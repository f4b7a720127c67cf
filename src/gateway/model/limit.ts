import { z } from "zod";
import { parseJson } from "../../agents/codex/protocol.ts";
import { advisedWait, endOfWait, longestPauseMs, rateLimitMs, readDuration } from "../../agents/waits.ts";
import { refusal, tryAgain } from "../answers.ts";

type Headers = Record<string, string | string[] | undefined>;

const Word = z.string().catch("");
const Seconds = z.number().optional().catch(undefined);
const Reason = z.object({ type: Word, code: Word, message: Word, resets_at: Seconds, resets_in_seconds: Seconds });
type Reason = z.infer<typeof Reason>;

const exhausted = /quota|usage_limit|usage_not_included|spend_limit|billing/;

/** Answers a provider's 429: the agent waits a moment, the task is parked until the reset, or a writer is needed. */
export function answerLimit(headers: Headers, body: string): Response {
  const reason = parseJson(z.object({ error: Reason }), body)?.error ?? Reason.parse({ message: body });
  const detail = reason.message.slice(0, 1000);
  const told = retryAfter(headers) ?? waitInBody(reason);
  // The reset headers come with every answer, and say nothing of a quota.
  if (exhausted.test(`${reason.type} ${reason.code}`)) {
    return refusal({ code: "model_usage_limit", detail, until: told === undefined ? undefined : endOfWait(told) });
  }

  const wait = told ?? windowReset(headers) ?? rateLimitMs;
  if (wait > longestPauseMs) return refusal({ code: "model_rate_limited", detail, until: endOfWait(wait) });
  return tryAgain(429, detail, { "retry-after": String(Math.max(Math.ceil(wait / 1000), 1)) });
}

function retryAfter(headers: Headers): number | undefined {
  const ms = Number.parseFloat(String(headers["retry-after-ms"]));
  return Number.isFinite(ms) ? ms : waitUntil(headers["retry-after"]);
}

function waitInBody({ resets_at, resets_in_seconds, message }: Reason): number | undefined {
  return waitUntil(resets_in_seconds ?? resets_at) ?? advisedWait(message);
}

/** The latest reset among the windows that are used up or, if none says so, among them all. */
function windowReset(headers: Headers): number | undefined {
  const windows = ["", "-requests", "-tokens"].flatMap((name) => {
    const wait = waitUntil(headers[`x-ratelimit-reset${name}`]);
    return wait === undefined ? [] : [{ wait, empty: headers[`x-ratelimit-remaining${name}`] === "0" }];
  });
  const binding = windows.some(({ empty }) => empty) ? windows.filter(({ empty }) => empty) : windows;
  return binding.length > 0 ? Math.max(...binding.map(({ wait }) => wait)) : undefined;
}

/** Providers give seconds, a duration, a date, or the time since 1970 in seconds or milliseconds. */
function waitUntil(value: Headers[string] | number): number | undefined {
  const text = String(value ?? "");
  if (/^\d+(\.\d+)?$/.test(text)) {
    const number = Number(text);
    if (number < 1e9) return number * 1000;
    return (number < 1e12 ? number * 1000 : number) - Date.now();
  }
  const date = text.includes(":") ? Date.parse(text) : Number.NaN;
  return Number.isNaN(date) ? readDuration(text) : date - Date.now();
}
