import { createHash } from "node:crypto";
import { noUsage, type Usage } from "../../core/usage.ts";
import type { AgentEvent, Message } from "../agent.ts";
import { Inbox } from "../inbox.ts";
import { problemOf } from "./problem.ts";
import type { Assistant, Block, Incoming, Result } from "./protocol.ts";
import { MessageMeter } from "./usage.ts";

/** Follows one session of Claude Code, and tells what each of its messages means. */
export class Session {
  readonly #inbox: Inbox;
  /** Messages' ids, by their UUIDs. */
  readonly #ids = new Map<string, string>();
  readonly #commands = new Set<string>();
  readonly #meter = new MessageMeter();
  #usage: Usage = noUsage;
  #failure: Assistant | undefined;

  constructor(said: readonly Message[] = []) {
    this.#inbox = new Inbox(said);
    for (const { id } of said) this.#ids.set(uuidOf(id), id);
  }

  say(message: Message, send: (line: string) => Promise<void>): Promise<void> {
    this.#ids.set(uuidOf(message.id), message.id);
    return this.#inbox.post(message, () => send(lineOf(message)));
  }

  read(line: Incoming | undefined): AgentEvent[] {
    switch (line?.type) {
      case "command_lifecycle":
        return line.state === "started" ? this.#inbox.hear(this.#ids.get(line.command_uuid) ?? "") : [];
      case "stream_event":
        return [this.#count(line.event) ?? this.#alive()];
      case "assistant":
        this.#failure = line.error ? line : undefined;
        return [...line.message.content.flatMap((block) => this.#said(block)), this.#alive()];
      case "user":
        return [...line.message.content.flatMap((block) => this.#returned(block)), this.#alive()];
      case "system":
        return [output(`The model did not answer (${line.error_status ?? "no connection"}). Trying again.`)];
      case "result":
        return this.#ended(line);
      default:
        return [this.#alive()];
    }
  }

  #count(event: unknown): AgentEvent | undefined {
    const more = this.#meter.read(event);
    if (!more) return undefined;
    const { input, cached, output } = this.#usage;
    this.#usage = { input: input + more.input, cached: cached + more.cached, output: output + more.output };
    return { type: "used", usage: this.#usage };
  }

  #said(block: Block): AgentEvent[] {
    if (block.type === "text") return [output(block.text)];
    if (block.type !== "tool_use") return [];
    if (block.name !== "Bash") return block.input.file_path ? [output(`${block.name} ${block.input.file_path}`)] : [];
    this.#commands.add(block.id);
    return [output(`$ ${block.input.command}`)];
  }

  #returned(block: Block): AgentEvent[] {
    return block.type === "tool_result" && this.#commands.delete(block.tool_use_id) ? [output(block.content)] : [];
  }

  #ended(result: Result): AgentEvent[] {
    if (result.is_error) return [{ type: "failed", problem: problemOf(result, this.#failure) }];
    // A message that just missed this turn opens the next one, and that one's answer counts.
    if (!this.#inbox.isEmpty) return [];
    if (result.structured_output === undefined) return [{ type: "answered", text: result.result }];
    const text = JSON.stringify(result.structured_output);
    return [output(text), { type: "answered", text }];
  }

  #alive(): AgentEvent {
    return { type: "alive", commands: this.#commands.size };
  }
}

function output(text: string): AgentEvent {
  return { type: "output", text };
}

/** The line that says this to Claude Code. */
export function lineOf({ id, text }: Message): string {
  const message = { role: "user", content: [{ type: "text", text }] };
  return JSON.stringify({ type: "user", uuid: uuidOf(id), message });
}

/** Claude Code takes only UUIDs as the ids of messages. Every worker derives the same one, and so knows its echo. */
function uuidOf(id: string): string {
  const hash = createHash("sha256").update(id).digest("hex");
  return hash.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, "$1-$2-4$3-8$4-$5");
}
