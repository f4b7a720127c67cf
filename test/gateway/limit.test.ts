import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { problemOf } from "../../src/agents/codex/problem.ts";
import { Thread } from "../../src/agents/codex/thread.ts";
import { answerLimit } from "../../src/gateway/model/limit.ts";

const now = Date.parse("2030-03-02T00:00:00Z");
beforeAll(() => void vi.setSystemTime(now));
afterAll(() => void vi.useRealTimers());

const windows = { "x-ratelimit-reset-requests": "2h", "x-ratelimit-reset-tokens": "6m0.5s" };

test.for([
  ["model_rate_limited", 120, { "retry-after": "120" }, {}],
  ["model_rate_limited", 45, { "retry-after-ms": "45000" }, {}],
  ["model_rate_limited", 300, { "retry-after": "Sat, 02 Mar 2030 00:05:00 GMT" }, {}],
  ["model_rate_limited", 7200, windows, {}],
  ["model_rate_limited", 360.5, { ...windows, "x-ratelimit-remaining-tokens": "0" }, {}],
  ["model_rate_limited", 90, { "x-ratelimit-reset": `${now + 90_000}` }, { code: 429 }],
  ["model_rate_limited", 100, {}, { message: "Please try again in 1m40s. Visit 5 more pages." }],
  ["model_rate_limited", 50, {}, { message: "Please retry after 50 seconds." }],
  ["model_rate_limited", 60, { "retry-after": "soon" }, {}],
  ["model_rate_limited", 31 * 86_400, { "retry-after": "9".repeat(400) }, {}],
  ["model_usage_limit", 500, {}, { type: "usage_limit_reached", resets_at: now / 1000 + 500 }],
  ["model_usage_limit", 5, {}, { type: "usage_limit_reached", resets_in_seconds: 5 }],
  ["model_usage_limit", undefined, windows, { code: "insufficient_quota" }],
] as const)("limit %# is %s, and parks for %s seconds", async ([code, seconds, headers, error]) => {
  const { problem } = (await answerLimit(headers, JSON.stringify({ error })).json()).error;
  expect([problem.code, problem.until]).toEqual([code, seconds && now + seconds * 1000]);
});

test("a short wait is left to the agent", () => {
  const { status, headers } = answerLimit({ "x-ratelimit-reset-tokens": "1.5s" }, "Slow down");
  expect([status, headers.get("retry-after")]).toEqual([429, "2"]);
});

test("a limit that the agent reports has a reset too", () => {
  const codexErrorInfo = { responseTooManyFailedAttempts: { httpStatusCode: 429 } };
  expect(problemOf({ message: "exceeded retry limit", codexErrorInfo }).until).toBe(now + 60_000);

  const error = { message: "Reconnecting... 1/10", additionalDetails: "Please try again in 90s." };
  expect(new Thread().read({ method: "error", params: { error, willRetry: true } })).toMatchObject([
    { type: "failed", problem: { code: "model_rate_limited", until: now + 90_000 } },
  ]);
});
