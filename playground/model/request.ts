import { z } from "zod";
import { strictSchemaErrors } from "./strict-schema.ts";

const Content = z.union([z.string(), z.array(z.looseObject({ text: z.string().optional() }))]);

const Item = z.looseObject({
  type: z.string().optional(),
  role: z.string().optional(),
  call_id: z.string().optional(),
  content: Content.nullish(),
  output: Content.optional(),
});
type Item = z.infer<typeof Item>;

const Format = z
  .looseObject({ strict: z.boolean().optional(), schema: z.record(z.string(), z.unknown()).optional() })
  .superRefine(({ strict, schema = {} }, context) => {
    for (const error of strict ? strictSchemaErrors(schema) : []) context.addIssue(`Invalid schema at ${error}.`);
  });

export const RequestBody = z.looseObject({
  model: z.string().min(1),
  stream: z.literal(true),
  instructions: z.string().optional(),
  input: z.array(Item).refine(answersEveryCall, "No tool output found for a tool call."),
  tools: z.array(z.looseObject({ type: z.string(), name: z.string().optional() })).optional(),
  text: z.looseObject({ format: Format.optional() }).optional(),
  max_output_tokens: z.int().min(16).optional(),
});
export type RequestBody = z.infer<typeof RequestBody>;

/** Everything that the model reads: instructions, messages and tool outputs. */
export function textOf(body: RequestBody): string {
  return [body.instructions, ...body.input.map(itemText)].filter(Boolean).join("\n");
}

/** The user's messages, without the AGENTS.md and description of the environment that Codex puts before them. */
export function promptOf(body: RequestBody): string {
  const messages = body.input.filter((item) => item.role === "user").map(itemText);
  const preamble = messages.findIndex((text) => text.includes("<environment_context>"));
  return messages.slice(preamble + 1).join("\n");
}

function itemText(item: Item): string {
  const content = item.content ?? item.output ?? "";
  return typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
}

function answersEveryCall(input: Item[]): boolean {
  const answered = new Set(input.filter((item) => item.type?.endsWith("_output")).map((item) => item.call_id));
  return input.every((item) => item.call_id === undefined || answered.has(item.call_id));
}
