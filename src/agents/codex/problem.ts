import { z } from "zod";
import { Problem, type ProblemCode } from "../../core/problem.ts";
import { advisedWait, endOfWait, rateLimitMs } from "../waits.ts";
import { parseJson, type TurnError } from "./protocol.ts";

/** The body of a 400, which Codex hands on as its message. The gateway's own refusals name their problem. */
const Refusal = z.object({ error: z.object({ message: z.string(), problem: Problem.optional() }) });

const byName: ReadonlyMap<string, ProblemCode> = new Map([
  ["contextWindowExceeded", "model_context_exceeded"],
  ["usageLimitExceeded", "model_usage_limit"],
  ["apiKeySpendLimitExceeded", "model_usage_limit"],
  ["projectSpendLimitExceeded", "model_usage_limit"],
  ["organizationSpendLimitExceeded", "model_usage_limit"],
  ["rateLimitExceeded", "model_rate_limited"],
  ["badRequest", "model_request_refused"],
  ["modelNotFound", "model_request_refused"],
  ["cyberPolicy", "model_policy_refused"],
  ["bioPolicy", "model_policy_refused"],
  ["misalignmentPolicyViolation", "model_policy_refused"],
  ["serverOverloaded", "model_unreachable"],
  ["internalServerError", "model_unreachable"],
  ["httpConnectionFailed", "model_unreachable"],
  ["responseStreamConnectionFailed", "model_unreachable"],
  ["responseStreamDisconnected", "model_unreachable"],
  ["responseTooManyFailedAttempts", "model_unreachable"],
]);

/** A 401 is always the gateway's own: it turns the provider's into a refusal. */
const byStatus: ReadonlyMap<unknown, ProblemCode> = new Map([
  [401, "gateway_token_refused"],
  [429, "model_rate_limited"],
]);

export function problemOf({ message, codexErrorInfo }: TurnError): Problem {
  const refusal = parseJson(Refusal, message)?.error;
  if (refusal?.problem) return refusal.problem;

  const [name = "", info] =
    typeof codexErrorInfo === "string" ? [codexErrorInfo] : (Object.entries(codexErrorInfo ?? {})[0] ?? []);
  const code =
    byStatus.get(info?.httpStatusCode) ?? byName.get(name) ?? (refusal ? "model_request_refused" : "agent_error");
  const detail = refusal?.message ?? message;
  // A limit that is reported inside a stream, or that outlasts the retries, gets here without the gateway's reset.
  if (code === "model_rate_limited") return { code, detail, until: endOfWait(advisedWait(detail) ?? rateLimitMs) };
  return { code, detail };
}
