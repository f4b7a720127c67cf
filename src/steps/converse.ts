import type { AgentEvent, Conversation } from "../agents/agent.ts";
import { type Form, readAnswer } from "../agents/answer.ts";
import type { Ending } from "../core/state.ts";
import { render } from "../text/render.ts";

/** Follows a conversation to its result. Undefined if its signal ended it first. */
export async function converse(
  conversation: Conversation,
  form: Form,
  note: (event: AgentEvent) => Promise<void>,
): Promise<Ending | undefined> {
  let askedAgain = false;
  for await (const event of conversation.events) {
    await note(event);
    if (event.type === "failed") return { kind: "failed", problem: event.problem };
    if (event.type !== "answered") continue;

    const answer = readAnswer(event.text, form);
    if ("ending" in answer) return answer.ending;
    if (askedAgain) {
      const detail = `${answer.flaw}\n\n${event.text.slice(0, 2000)}`;
      return { kind: "failed", problem: { code: "result_invalid", detail } };
    }
    askedAgain = true;
    await conversation.say({ id: "result-again", text: render({ template: "result-again-v1", values: answer }) });
  }
  return undefined;
}
