import { Readable } from "node:stream";
import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { readLine as readClaude } from "../../src/agents/claude/protocol.ts";
import { Session as ClaudeSession } from "../../src/agents/claude/session.ts";
import { readLine as readCodex } from "../../src/agents/codex/protocol.ts";
import { Thread } from "../../src/agents/codex/thread.ts";
import { readLine as readPi } from "../../src/agents/pi/protocol.ts";
import { Session as PiSession } from "../../src/agents/pi/session.ts";
import { splitLines } from "../../src/computers/split-lines.ts";
import { explain } from "../../src/core/problem.ts";
import { holds, textOf } from "./check.ts";

const words = textOf("\n", "\r\n", "🎉", "é", '"', "\\", "\u2028", "word");
const cuts = fc.array(fc.nat(), { maxLength: 12 });

async function linesOf(bytes: Buffer, at: number[], offset = 0, maxBytes?: number) {
  const ends = [0, ...at.map((cut) => cut % (bytes.length + 1)), bytes.length].sort((a, b) => a - b);
  const chunks = ends.slice(1).map((end, index) => bytes.subarray(ends[index], end));
  const lines = [];
  for await (const line of splitLines(Readable.from(chunks), offset, maxBytes)) lines.push(line);
  return lines;
}

describe("the line splitter", () => {
  test("gives the whole lines wherever the chunks end, and goes on from any of them", () =>
    holds(fc.tuple(words, cuts, fc.nat()), async ([text, at, pick]) => {
      const bytes = Buffer.from(text);
      const lines = await linesOf(bytes, at);
      expect(lines.map((line) => line.text)).toEqual(text.split("\n").slice(0, -1));

      const read = pick % (lines.length + 1);
      const offset = lines[read - 1]?.next ?? 0;
      expect(await linesOf(bytes.subarray(offset), at, offset)).toEqual(lines.slice(read));
    }));

  test("cuts a long line, and keeps its place in the stream", () =>
    holds(fc.tuple(words, cuts, fc.nat(8)), async ([text, at, most]) => {
      const whole = await linesOf(Buffer.from(text), []);
      const cut = whole.map((line) => ({ ...line, text: Buffer.from(line.text).subarray(0, most).toString() }));
      expect(await linesOf(Buffer.from(text), at, 0, most)).toEqual(cut);
    }));
});

const usage = { input: 5, cacheRead: 1, cacheWrite: 0, output: 2 };

/** For each agent: its reader, the lines that end a turn with an answer, and others that it prints. */
const agents = [
  {
    name: "Codex",
    open: () => [new Thread(), readCodex],
    answer: (text) => [
      { method: "item/completed", params: { item: { type: "agentMessage", text } } },
      { method: "turn/completed", params: { turn: { status: "completed" } } },
    ],
    others: (text) => [
      { method: "item/started", params: { item: { type: "commandExecution", id: "1", command: text } } },
      { method: "error", params: { willRetry: true, error: { message: text, codexErrorInfo: { badRequest: {} } } } },
      { method: "turn/completed", params: { turn: { status: "failed", error: { message: text } } } },
    ],
  },
  {
    name: "Claude Code",
    open: () => [new ClaudeSession(), readClaude],
    answer: (text) => [{ type: "result", is_error: false, subtype: "success", result: text }],
    others: (text) => [
      { type: "assistant", error: "unknown", message: { content: [{ type: "text", text }] } },
      { type: "stream_event", event: { type: "message_start", message: { usage: { input_tokens: 5 } } } },
      { type: "user", message: { content: [{ type: "tool_result", tool_use_id: "1", content: text }] } },
      { type: "result", is_error: true, subtype: "error", result: text, api_error_status: 429 },
    ],
  },
  {
    name: "Pi",
    open: () => [new PiSession(), readPi],
    answer: (text) => [
      { type: "message_end", message: { role: "assistant", content: [{ text }], usage } },
      { type: "agent_settled" },
    ],
    others: (text) => [
      { type: "tool_execution_start", toolCallId: "1", toolName: "bash", args: { command: text } },
      { type: "message_end", message: { role: "assistant", content: "", usage, errorMessage: text } },
      { type: "compaction_end", result: { usage }, errorMessage: text },
    ],
  },
];

const errors = textOf("400 ", "429", "{", "}", '{"error":{"message":"m","problem":{"code":"x"}}}', "try again in 9e9s");

/** The line, with its nth value replaced. */
function damaged(line: object, nth: number, junk: unknown) {
  let seen = 0;
  return JSON.stringify(line, (_, value) => (seen++ === nth ? junk : value));
}

describe.for(agents)("$name's stream", ({ open, answer, others }) => {
  function eventsOf(lines: string[]) {
    const [reader, readLine] = open();
    return lines.flatMap((line) => reader.read(readLine(line)));
  }

  const line = fc.oneof(
    fc.string(),
    fc.tuple(errors, fc.nat(), fc.nat(16), fc.jsonValue({ maxDepth: 1 })).map(([text, pick, nth, junk]) => {
      const lines = [...answer(text), ...others(text)];
      return damaged(lines[pick % lines.length], nth, junk);
    }),
  );

  test("after any damaged lines, in any chunks and with either line ending, the answer arrives as it was said", () =>
    holds(fc.tuple(fc.array(line), words, cuts, fc.constantFrom("\n", "\r\n")), async ([before, text, at, end]) => {
      const printed = [...before, ...answer(text).map((one) => JSON.stringify(one)), ""].join(end);
      const events = eventsOf((await linesOf(Buffer.from(printed), at)).map((one) => one.text));

      expect(events.at(-1)).toEqual({ type: "answered", text });
      for (const event of events) {
        if (event.type === "output") expect(event.text).toBeTypeOf("string");
        if (event.type === "failed") expect(explain(event.problem.code).fix).toBeTruthy();
      }
    }));

  test("a line that was cut short is only a sign of life", () =>
    holds(fc.tuple(words, fc.nat()), ([text, cut]) => {
      const whole = [...answer(text), ...others(text)].map((one) => JSON.stringify(one));
      const events = eventsOf(whole.map((one) => one.slice(0, cut % one.length)));
      expect(events).toEqual(whole.map(() => ({ type: "alive", commands: 0 })));
    }));
});
