import { Problem, type ProblemCode } from "../../core/problem.ts";
import { parseJson } from "../codex/protocol.ts";
import { endOfWait, rateLimitMs } from "../waits.ts";
import type { Assistant, Result } from "./protocol.ts";

/** Why a turn failed, from its result and the message that reported the failure. */
export function problemOf(result: Result, report: Assistant | undefined): Problem {
  // The gateway's own refusals are their problem, as JSON.
  const refusal = parseJson(Problem, report?.api_error_params?.server_message ?? "");
  if (refusal) return refusal;

  const detail = (result.result || result.errors.join("\n") || result.subtype).slice(0, 1000);
  if (result.api_error_status === 429) return { code: "model_rate_limited", detail, until: endOfWait(rateLimitMs) };
  return { code: codeOf(result, report?.error, detail), detail };
}

function codeOf(result: Result, kind: Assistant["error"], detail: string): ProblemCode {
  const status = result.api_error_status ?? 0;
  if (result.subtype === "error_max_structured_output_retries") return "result_invalid";
  if (result.stop_reason === "refusal") return "model_policy_refused";
  if (result.terminal_reason === "prompt_too_long" || /prompt is too long/i.test(detail)) {
    return "model_context_exceeded";
  }
  if (kind === "billing_error" || /usage limits?\b/i.test(detail)) return "model_usage_limit";
  if (status >= 400 && status < 500) return "model_request_refused";
  return result.terminal_reason === "api_error" ? "model_unreachable" : "agent_error";
}
