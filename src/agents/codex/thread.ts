import type { Problem } from "../../core/problem.ts";
import type { AgentEvent, Message } from "../agent.ts";
import { Inbox } from "../inbox.ts";
import { advisedWait, longestPauseMs } from "../waits.ts";
import { problemOf } from "./problem.ts";
import type { Incoming, Item, Turn, TurnError } from "./protocol.ts";

/** Follows one Codex thread, and tells what each of its messages means. */
export class Thread {
  readonly inbox: Inbox;
  readonly #commands = new Set<string>();
  #lastMessage = "";
  /** What Codex is retrying. It names the kind of a broken stream only until it gives up. */
  #retried: TurnError["codexErrorInfo"];

  constructor(said: readonly Message[] = []) {
    this.inbox = new Inbox(said);
  }

  read(message: Incoming | undefined): AgentEvent[] {
    switch (message?.method) {
      case "item/started":
        return this.#started(message.params.item);
      case "item/completed":
        return this.#completed(message.params.item);
      case "thread/tokenUsage/updated": {
        this.#retried = undefined;
        const { inputTokens, cachedInputTokens, outputTokens } = message.params.tokenUsage.total;
        return [{ type: "used", usage: { input: inputTokens, cached: cachedInputTokens, output: outputTokens } }];
      }
      case "error":
        return message.params.willRetry ? [this.#retrying(message.params.error)] : [];
      case "turn/completed":
        return this.#ended(message.params.turn);
      case "rejected":
        return [{ type: "failed", problem: rejection(message.reason) }];
      default:
        return [this.#alive()];
    }
  }

  #started(item: Item): AgentEvent[] {
    if (item.type !== "commandExecution") return [this.#alive()];
    this.#commands.add(item.id);
    return [output(`$ ${item.command}`), this.#alive()];
  }

  #completed(item: Item): AgentEvent[] {
    switch (item.type) {
      case "userMessage":
        return this.inbox.hear(item.clientId);
      case "agentMessage":
        this.#lastMessage = item.text;
        return [output(item.text)];
      case "commandExecution":
        this.#commands.delete(item.id);
        return [output(`${item.aggregatedOutput ?? ""}[exit ${item.exitCode ?? "unknown"}]`), this.#alive()];
      case "fileChange":
        return item.changes.map(({ path }) => output(`Edited ${path}`));
    }
  }

  #retrying(error: TurnError): AgentEvent {
    this.#retried = error.codexErrorInfo;
    const { code } = problemOf(error);
    // Codex would retry a dead token for minutes, though it can never come back.
    if (code === "gateway_token_refused") return { type: "failed", problem: { code } };
    const message = [error.message, error.additionalDetails].filter(Boolean).join(" ");
    if ((advisedWait(message) ?? 0) <= longestPauseMs) return output(message);
    // Codex would sleep through the wait, and hold a computer all that time.
    return { type: "failed", problem: problemOf({ message, codexErrorInfo: "rateLimitExceeded" }) };
  }

  #ended({ status, error }: Turn): AgentEvent[] {
    const text = this.#lastMessage;
    this.#lastMessage = "";
    if (status !== "completed") return [this.#failed(error ?? { message: `The turn was ${status}.` })];
    // A message that just missed this turn has opened the next one, and that one's answer counts.
    return this.inbox.isEmpty ? [{ type: "answered", text }] : [];
  }

  #failed(error: TurnError): AgentEvent {
    const problem = problemOf(error);
    if (problem.code !== "agent_error") return { type: "failed", problem };
    return { type: "failed", problem: problemOf({ ...error, codexErrorInfo: this.#retried }) };
  }

  #alive(): AgentEvent {
    return { type: "alive", commands: this.#commands.size };
  }
}

function output(text: string): AgentEvent {
  return { type: "output", text };
}

/** Codex itself turns away a prompt of over a million characters. */
function rejection(detail: string): Problem {
  return { code: /exceeds the maximum length/.test(detail) ? "model_context_exceeded" : "agent_error", detail };
}
