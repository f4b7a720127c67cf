import { expect, test } from "vitest";
import { readLine } from "../../src/agents/codex/protocol.ts";
import { Thread } from "../../src/agents/codex/thread.ts";

// The real Codex takes minutes to give up on a model that stays down, so these are its messages alone.

function retry(codexErrorInfo: unknown) {
  return { method: "error", params: { error: { message: "Reconnecting... 1/10", codexErrorInfo }, willRetry: true } };
}

function failure(codexErrorInfo: unknown) {
  const turn = { status: "failed", error: { message: "It broke", codexErrorInfo } };
  return { method: "turn/completed", params: { turn } };
}

test.for([
  ["model_unreachable", [failure({ httpConnectionFailed: { httpStatusCode: 502 } })]],
  ["model_unreachable", [failure("internalServerError")]],
  ["model_unreachable", [retry({ responseStreamDisconnected: { httpStatusCode: null } }), failure("other")]],
  ["agent_error", [failure("other")]],
  ["agent_error", [failure({ somethingNew: 1 })]],
] as const)("failure %# is %s", ([code, messages]) => {
  const thread = new Thread();
  const events = messages.flatMap((message) => thread.read(readLine(JSON.stringify(message))));
  expect(events.at(-1)).toEqual({ type: "failed", problem: { code, detail: "It broke" } });
});

test.for(["not JSON", "null", '{"method":"item/agentMessage/delta"}'])("the line %s is a sign of life", (line) => {
  expect(new Thread().read(readLine(line))).toEqual([{ type: "alive", commands: 0 }]);
});
