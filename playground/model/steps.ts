import { posix } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Decision, Step as Task } from "../../src/core/inquiry/decision.ts";
import type { Report } from "../../src/core/inquiry/report.ts";
import type { DeliveryResult } from "../../src/core/result.ts";

/** What the scripted model does with one request. A pause holds back the reply that follows it. */
export type Step = Reply | { kind: "pause"; wait(): Promise<unknown> };

export type Reply =
  | { kind: "command"; command: string }
  | { kind: "search"; query: string }
  | { kind: "message"; text: string }
  | { kind: "refusal"; status: number; body: unknown; headers: Record<string, string> };

/**
 * Runs a bash command. The next request comes when it has ended, or sooner if a steer arrives.
 * Outside code mode, Codex waits for it for 30 seconds at most.
 */
export function run(command: string): Step {
  return { kind: "command", command };
}

export function write(path: string, content: string): Step {
  return run(`mkdir -p -- ${quote(posix.dirname(path))} && printf %s ${quote(content)} > ${quote(path)}`);
}

/** Searches the web, as a model in code mode does. The scripted model answers the search too. */
export function search(query: string): Step {
  return { kind: "search", query };
}

export function approve(summary: string, overrides: Partial<DeliveryResult> = {}): Step {
  return answer({ summary, ...overrides });
}

export function block(reason: string): Step {
  return answer({ outcome: "blocked", summary: reason, handoff: reason });
}

export function answer(overrides: Partial<DeliveryResult>): Step {
  const result: DeliveryResult = {
    outcome: "approved",
    summary: "Did the task.",
    handoff: "",
    completion: { changed: [], proof: ["Ran the commands, and they succeeded."], remaining: [] },
    alignment: { verdict: "aligned", rationale: "It is what the task asks for." },
    ...overrides,
  };
  return say(JSON.stringify(result));
}

const assessments: Record<Decision["action"], Decision["assessment"]> = {
  continue: "on_track",
  apply_plan: "needs_more_evidence",
  synthesize: "sufficient",
  block: "blocked",
};

/** The supervisor's answer. A task's id is its title, unless it has one. */
export function decide(
  action: Decision["action"],
  tasks: Array<Partial<Task> & { title: string }> = [],
  overrides: Partial<Decision> = {},
): Step {
  const plain = { dependsOn: [], human: false, broad: false, connections: [], source: true };
  const decision: Decision = {
    assessment: assessments[action],
    confidence: 0.9,
    rationale: "It follows from the evidence.",
    action,
    tasks: tasks.map((task) => ({ id: task.title, body: `${task.title}.`, ...plain, ...task })),
    ...overrides,
  };
  return say(JSON.stringify(decision));
}

/** Ends a task of a plan or an investigation. */
export function report(
  summary: string,
  findings: Report["findings"] = [],
  status: Report["status"] = "answered",
): Step {
  return say(JSON.stringify({ status, summary, findings }));
}

/** Ends the turn with these words, whatever the result schema asks for. */
export function say(prose: string): Step {
  return { kind: "message", text: prose };
}

/** Answers with an HTTP error. A retry gets the next step, or this error again if the script ends here. */
export function refuse(
  status: number,
  body: unknown = apiError(`The script answers ${status}.`),
  headers: Record<string, string> = {},
): Step {
  return { kind: "refusal", status, body, headers };
}

export function think(ms: number): Step {
  return { kind: "pause", wait: () => setTimeout(ms, undefined, { ref: false }) };
}

export function until(promise: Promise<unknown>): Step {
  return { kind: "pause", wait: () => promise };
}

/** An error body in the API's shape, for `refuse`. */
export function apiError(message: string, code: string | null = null): { error: Record<string, string | null> } {
  return { error: { message, type: "invalid_request_error", param: null, code } };
}

function quote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
