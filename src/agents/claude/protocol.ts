import { z } from "zod";
import { parseJson } from "../codex/protocol.ts";

// The part of Claude Code's `stream-json` that Factory reads: one JSON object on each line.

const Text = z.object({ type: z.literal("text"), text: z.string() });
const Other = z.object({}).transform(() => ({ type: "other" as const }));

const Output = z.union([
  z.string(),
  z.array(z.object({ text: z.string().default("") })).transform((parts) => parts.map(({ text }) => text).join("\n")),
]);

const Block = z.union([
  Text,
  z.object({
    type: z.literal("tool_use"),
    id: z.string(),
    name: z.string(),
    input: z.object({ command: z.string().optional(), file_path: z.string().optional() }).catch({}),
  }),
  z.object({ type: z.literal("tool_result"), tool_use_id: z.string(), content: Output.default("") }),
  Other,
]);
export type Block = z.infer<typeof Block>;

const Assistant = z.object({
  type: z.literal("assistant"),
  message: z.object({ content: z.array(Block) }),
  /** On a message that Claude Code made up to report a failed request. */
  error: z.string().nullish(),
  api_error_params: z.object({ server_message: z.string().optional() }).nullish(),
});
export type Assistant = z.infer<typeof Assistant>;

const Result = z.object({
  type: z.literal("result"),
  is_error: z.boolean(),
  subtype: z.string(),
  result: z.string().default(""),
  errors: z.array(z.string()).default([]),
  structured_output: z.unknown().optional(),
  api_error_status: z.int().nullish(),
  stop_reason: z.string().nullish(),
  terminal_reason: z.string().nullish(),
});
export type Result = z.infer<typeof Result>;

const Incoming = z.discriminatedUnion("type", [
  Assistant,
  Result,
  z.object({ type: z.literal("user"), message: z.object({ content: z.array(Block) }) }),
  z.object({ type: z.literal("stream_event"), event: z.unknown() }),
  z.object({ type: z.literal("command_lifecycle"), command_uuid: z.string(), state: z.string() }),
  z.object({
    type: z.literal("system"),
    subtype: z.literal("api_retry"),
    error_status: z.int().nullish(),
    retry_delay_ms: z.number(),
  }),
  // Not Claude Code's own: the command that starts it prints this when there is none to start.
  z.object({ type: z.literal("missing") }),
]);
export type Incoming = z.infer<typeof Incoming>;

/** Undefined for every other line, which is a sign of life and no more. */
export function readLine(line: string): Incoming | undefined {
  return parseJson(Incoming, line);
}
