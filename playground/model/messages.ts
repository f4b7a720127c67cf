import type { SSEStreamingApi } from "hono/streaming";
import { z } from "zod";
import type { RequestBody } from "./request.ts";
import { tokensIn } from "./response.ts";
import type { Cue } from "./script.ts";

// Anthropic's Messages API, for the same scripts.

const Text = z.looseObject({ type: z.literal("text"), text: z.string().min(1) });
const Image = z.looseObject({ type: z.enum(["image", "document"]), source: z.looseObject({ type: z.string() }) });

const Block = z.discriminatedUnion("type", [
  Text,
  Image,
  z.looseObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.looseObject({ type: z.literal("tool_use"), id: z.string(), name: z.string(), input: z.looseObject({}) }),
  z.looseObject({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: z.union([z.string(), z.array(z.union([Text, Image]))]).default(""),
  }),
]);

const asBlocks = z.string().transform((text) => [{ type: "text" as const, text }]);
const OutputConfig = z.looseObject({ effort: z.enum(["low", "medium", "high", "xhigh", "max"]).optional() });

const Message = z.strictObject({
  role: z.enum(["user", "assistant", "system"]),
  content: z.union([asBlocks, z.array(Block)]),
  output_config: OutputConfig.optional(),
});
type Message = z.infer<typeof Message>;

/** The request as it came, with what the model reads also as `instructions` and `input`, as in the Responses API. */
export const MessagesBody: z.ZodType<RequestBody> = z
  .strictObject({
    model: z.string().min(1),
    stream: z.literal(true),
    max_tokens: z.int().min(1),
    system: z.union([asBlocks, z.array(Text)]).default([]),
    messages: z.array(Message).min(1).refine(answersEveryCall, "A tool_use has no tool_result right after it."),
    tools: z.array(z.looseObject({ type: z.string().default("custom"), name: z.string() })).optional(),
    thinking: z.looseObject({ budget_tokens: z.int().min(1024).optional() }).optional(),
    output_config: OutputConfig.optional(),
    tool_choice: z.looseObject({}).optional(),
    context_management: z.looseObject({}).optional(),
    temperature: z.number().optional(),
  })
  .refine(
    (body) => (body.thinking?.budget_tokens ?? 0) < body.max_tokens,
    "max_tokens must exceed the thinking budget.",
  )
  .transform((body) => ({
    ...body,
    instructions: body.system.map(({ text }) => text).join("\n"),
    input: body.messages.flatMap(itemsOf),
  }));

function itemsOf({ role, content }: Message): RequestBody["input"] {
  return content.map((block) => {
    if (block.type === "tool_result") return { output: block.content };
    if (block.type !== "text") return block;
    // Claude Code puts its own notes in the user's turn.
    return { role: block.text.startsWith("<system-reminder>") ? "system" : role, content: block.text };
  });
}

function answersEveryCall(messages: Message[]): boolean {
  return messages.every(({ content }, index) => {
    const results = messages[index + 1]?.content.map((block) => block.type === "tool_result" && block.tool_use_id);
    return content.every((block) => block.type !== "tool_use" || results?.includes(block.id));
  });
}

/** Streams a cue: at once that it has begun, and after the pauses its blocks. */
export async function streamMessage(stream: SSEStreamingApi, body: RequestBody, cue: Cue): Promise<void> {
  function send(type: string, fields: object = {}): Promise<void> {
    return stream.writeSSE({ event: type, data: JSON.stringify({ type, ...fields }) });
  }
  async function sendBlock(index: number, content_block: object, delta: object): Promise<void> {
    await send("content_block_start", { index, content_block });
    await send("content_block_delta", { index, delta });
    await send("content_block_stop", { index });
  }

  const usage = {
    input_tokens: tokensIn(body.input),
    cache_read_input_tokens: tokensIn([body.tools]),
    output_tokens: 1,
  };
  const message = { id: `msg_${cue.id}`, type: "message", role: "assistant", model: body.model, content: [], usage };
  await send("message_start", { message });
  for (const pause of cue.pauses) await pause();

  const call = callOf(body, cue);
  if (call) {
    const block = { type: "tool_use", id: `toolu_${cue.id}`, name: call.name, input: {} };
    await sendBlock(0, block, { type: "input_json_delta", partial_json: call.input });
  } else {
    // Text has no id, so a signature carries the cue's into the history.
    await sendBlock(
      0,
      { type: "thinking", thinking: "", signature: "" },
      { type: "signature_delta", signature: cue.id },
    );
    await sendBlock(
      1,
      { type: "text", text: "" },
      { type: "text_delta", text: "text" in cue.reply ? cue.reply.text : "" },
    );
  }
  const delta = { stop_reason: call ? "tool_use" : "end_turn", stop_sequence: null };
  await send("message_delta", { delta, usage: { output_tokens: tokensIn(cue.reply) } });
  await send("message_stop");
}

const ResultSchema = z.object({ properties: z.record(z.string(), z.object({ type: z.string().optional() })) });

/** Claude Code takes a result through a tool. */
function callOf({ tools }: RequestBody, { reply }: Cue): { name: string; input: string } | undefined {
  if (reply.kind === "command") return { name: "Bash", input: JSON.stringify({ command: reply.command }) };
  const tool = tools?.find(({ name }) => name === "StructuredOutput");
  if (!tool?.name || reply.kind !== "message" || !reply.text.startsWith("{")) return undefined;
  // The tool insists on every field, so the lists and flags that a script leaves out are empty and false.
  const fields = Object.entries(ResultSchema.parse(tool.input_schema).properties);
  const blanks = fields.map(([name, { type = "" }]) => [name, { array: [], boolean: false }[type]]);
  return { name: tool.name, input: JSON.stringify({ ...Object.fromEntries(blanks), ...JSON.parse(reply.text) }) };
}
