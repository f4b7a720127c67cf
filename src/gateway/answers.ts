import { explain, type Problem } from "../core/problem.ts";

/**
 * A final answer, in the shape of the model API's errors. It is a 400 unless told otherwise, because that is the
 * one status that Codex never retries and whose body it hands on whole. The agent's driver reads the problem back.
 */
export function refusal(problem: Problem, status: number = 400): Response {
  const message = [explain(problem.code).cause, problem.detail].filter(Boolean).join(" ");
  return Response.json({ error: { type: "factory_refusal", code: problem.code, message, problem } }, { status });
}

/** An answer that the agent should retry. */
export function tryAgain(status: number, message: string, headers: Record<string, string> = {}): Response {
  return Response.json({ error: { type: "factory_unavailable", message } }, { status, headers });
}
