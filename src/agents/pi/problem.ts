import { z } from "zod";
import { Problem, type ProblemCode } from "../../core/problem.ts";
import { parseJson } from "../codex/protocol.ts";
import { advisedWait, endOfWait, longestPauseMs, rateLimitMs } from "../waits.ts";

/** Pi reports a failure as text alone: the status and the body's error, or else the code that came in the stream. */
const failedRequest = /factory API error \((\d+)\): (.*)/s;

const Body = z.object({ message: z.string(), problem: Problem.optional() });

/** The first that matches counts. */
const signs: readonly [RegExp, ProblemCode][] = [
  [/context_length_exceeded/, "model_context_exceeded"],
  [/insufficient_quota|usage_limit|spend_limit/, "model_usage_limit"],
  [/^factory API error \(429\)|rate.limit/i, "model_rate_limited"],
  [/(cyber|bio)_policy|content_filter/, "model_policy_refused"],
  [/^factory API error \(400\)/, "model_request_refused"],
];

interface Failure {
  problem: Problem;
  /** Pi retries whatever sounds passing, though a refusal stands and a long wait would hold a computer. */
  isFinal: boolean;
}

export function failureOf(error: string): Failure {
  const [, status, text = ""] = failedRequest.exec(error) ?? [];
  // A 401 is always the gateway's own: it turns the provider's into a refusal.
  if (status === "401") return { problem: { code: "gateway_token_refused" }, isFinal: true };
  const body = parseJson(Body, text);
  if (body?.problem) return { problem: body.problem, isFinal: true };

  const code = signs.find(([sign]) => sign.test(error))?.[1] ?? "model_unreachable";
  const detail = (body?.message ?? error).slice(0, 1000);
  if (code !== "model_rate_limited") return { problem: { code, detail }, isFinal: false };
  const wait = advisedWait(detail);
  return { problem: { code, detail, until: endOfWait(wait ?? rateLimitMs) }, isFinal: (wait ?? 0) > longestPauseMs };
}
