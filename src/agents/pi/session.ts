import type { Problem } from "../../core/problem.ts";
import { addUsage, noUsage, type Usage } from "../../core/usage.ts";
import type { AgentEvent, Message } from "../agent.ts";
import { failureOf } from "./problem.ts";
import type { Incoming, Reply } from "./protocol.ts";

/** Follows one Pi session, and tells what each of its lines means. */
export class Session {
  readonly #said = new Set<string>();
  /** Texts by id, oldest first. Pi echoes a message's text, but not its id. */
  readonly #unheard = new Map<string, string>();
  readonly #commands = new Set<string>();
  #usage: Usage = noUsage;
  #lastMessage = "";
  /** Why the last request failed. Pi may yet retry it. */
  #problem: Problem | undefined;

  /** Notes a message that is about to be sent. False if it was sent before: Pi would deliver it twice. */
  expect({ id, text }: Message): boolean {
    if (this.#said.has(id)) return false;
    this.#said.add(id);
    this.#unheard.set(id, text);
    return true;
  }

  /** For a message that could not be sent, so that it may be said again. */
  forget(id: string): void {
    this.#said.delete(id);
    this.#unheard.delete(id);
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
        return [this.#used(line.result.usage)];
      case "agent_settled":
        return this.#settled();
      default:
        return [this.#alive()];
    }
  }

  #heard(text: string): AgentEvent[] {
    const [id] = [...this.#unheard].find(([, said]) => said === text) ?? [];
    if (id === undefined) return [];
    this.#unheard.delete(id);
    return [{ type: "heard", id }];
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
    return this.#unheard.size > 0 ? [] : [{ type: "answered", text: this.#lastMessage }];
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
