import { z } from "zod";
import { parseJson } from "../codex/protocol.ts";

// The part of `pi --mode rpc`'s protocol that Factory reads: one JSON object on each line.

/** The text of a message or of a tool's result, without its images, thoughts and calls. */
const Text = z.union([
  z.string(),
  z.array(z.object({ text: z.string().default("") })).transform((parts) => parts.map(({ text }) => text).join("")),
]);

/** Pi counts what was read from the cache, or written to it, apart from the rest of the input. */
const Tokens = z
  .object({ input: z.int(), cacheRead: z.int(), cacheWrite: z.int(), output: z.int() })
  .transform(({ input, cacheRead, cacheWrite, output }) => ({
    input: input + cacheRead + cacheWrite,
    cached: cacheRead,
    output,
  }));

const Reply = z.object({
  role: z.literal("assistant"),
  content: Text,
  usage: Tokens,
  errorMessage: z.string().optional(),
});
export type Reply = z.infer<typeof Reply>;

const Incoming = z.discriminatedUnion("type", [
  z.object({ type: z.literal("response"), error: z.string().optional() }),
  z.object({
    type: z.literal("message_end"),
    message: z.discriminatedUnion("role", [z.object({ role: z.literal("user"), content: Text }), Reply]),
  }),
  z.object({
    type: z.literal("tool_execution_start"),
    toolCallId: z.string(),
    toolName: z.string(),
    args: z.object({ command: z.string().optional(), path: z.string().optional() }),
  }),
  z.object({ type: z.literal("tool_execution_end"), toolCallId: z.string(), result: z.object({ content: Text }) }),
  z.object({
    type: z.literal("compaction_end"),
    result: z.object({ usage: Tokens.optional() }).nullish(),
    errorMessage: z.string().optional(),
  }),
  // The real end of a turn: `agent_end` comes before each retry too.
  z.object({ type: z.literal("agent_settled") }),
  // Not Pi's own: the command that starts it prints this when there is no Pi to start.
  z.object({ type: z.literal("missing") }),
]);
export type Incoming = z.infer<typeof Incoming>;

/** Undefined for every other line, which is a sign of life and no more. */
export function readLine(line: string): Incoming | undefined {
  return parseJson(Incoming, line);
}
