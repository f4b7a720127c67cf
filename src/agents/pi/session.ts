import type { Problem } from "../../core/problem.ts";
import { addUsage, noUsage, type Usage } from "../../core/usage.ts";
import type { AgentEvent, Message } from "../agent.ts";
import { Inbox } from "../inbox.ts";
import { failureOf } from "./problem.ts";
import type { Incoming, Reply } from "./protocol.ts";

/** Follows one Pi session, and tells what each of its lines means. */
export class Session {
  readonly #inbox: Inbox;
  /** Texts by id, oldest first. Pi echoes a message's text, but not its id. */
  readonly #texts: Map<string, string>;
  readonly #commands = new Set<string>();
  #usage: Usage = noUsage;
  #lastMessage = "";
  /** Why the last request failed. Pi may yet retry it. */
  #problem: Problem | undefined;

  constructor(said: readonly Message[] = []) {
    this.#inbox = new Inbox(said);
    this.#texts = new Map(said.map(({ id, text }) => [id, text]));
  }

  say(message: Message, send: (text: string) => Promise<void>): Promise<void> {
    return this.#inbox.post(message, ({ id, text }) => {
      this.#texts.set(id, text);
      return send(text);
    });
  }

  read(line: Incoming | undefined): AgentEvent[] {
    switch (line?.type) {
      case "response":
        return line.error ? [{ type: "failed", problem: { code: "agent_error", detail: line.error } }] : [];
      case "message_end":
        return line.message.role === "user" ? this.#heard(line.message.content) : this.#replied(line.message);
      case "tool_execution_start":
        if (line.toolName !== "bash") return [output(`${line.toolName} ${line.args.path ?? ""}`)];
        this.#commands.add(line.toolCallId);
        return [output(`$ ${line.args.command ?? ""}`), this.#alive()];
      case "tool_execution_end":
        return this.#commands.delete(line.toolCallId) ? [output(line.result.content), this.#alive()] : [this.#alive()];
      case "compaction_end":
        return [this.#compacted(line.result?.usage, line.errorMessage)];
      case "agent_settled":
        return this.#settled();
      default:
        return [this.#alive()];
    }
  }

  #heard(text: string): AgentEvent[] {
    for (const [id, said] of this.#texts) {
      const heard = said === text ? this.#inbox.hear(id) : [];
      if (heard.length > 0) return heard;
    }
    return [];
  }

  /** A limit can be met here too, and must park the task as it would anywhere else. */
  #compacted(usage: Usage | undefined, error: string | undefined): AgentEvent {
    const failure = error === undefined ? undefined : failureOf(error);
    return failure?.isFinal ? { type: "failed", problem: failure.problem } : this.#used(usage ?? noUsage);
  }

  #replied({ content, usage, errorMessage }: Reply): AgentEvent[] {
    const failure = errorMessage === undefined ? undefined : failureOf(errorMessage);
    this.#problem = failure?.problem;
    this.#lastMessage = content;
    if (failure?.isFinal) return [{ type: "failed", problem: failure.problem }];
    const text = errorMessage ?? content;
    return [this.#used(usage), ...(text ? [output(text)] : [])];
  }

  #settled(): AgentEvent[] {
    if (this.#problem) return [{ type: "failed", problem: this.#problem }];
    // A message that just missed this turn has opened the next one, and that one's answer counts.
    return this.#inbox.isEmpty ? [{ type: "answered", text: this.#lastMessage }] : [];
  }

  #used(usage: Usage): AgentEvent {
    this.#usage = addUsage(this.#usage, usage);
    return { type: "used", usage: this.#usage };
  }

  #alive(): AgentEvent {
    return { type: "alive", commands: this.#commands.size };
  }
}

function output(text: string): AgentEvent {
  return { type: "output", text };
}
