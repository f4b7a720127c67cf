import type { MiddlewareHandler } from "hono";
import { z } from "zod";
import { MessageMeter } from "../../agents/claude/usage.ts";
import { parseJson } from "../../agents/codex/protocol.ts";
import { claudeEffort } from "../../core/model.ts";
import { Fault, Problem } from "../../core/problem.ts";
import type { Grant } from "../../ledger/grants.ts";
import type { Admitted, Dialect } from "./dialect.ts";
import { inputOf, longestOutput, withFields } from "./request.ts";

// As for the Responses API, everything here is a list of what is allowed.

const absent = z.null("The provider may not keep or fetch anything for an agent").optional();
const Inline = z.object({ type: z.enum(["base64", "text"]), media_type: z.string(), data: z.string() });

const Text = z.looseObject({ type: z.literal("text") });
const File = z.looseObject({ type: z.enum(["image", "document"]), source: Inline });

function content<T extends z.ZodType>(block: T): z.ZodType<string | z.output<T>[]> {
  return z.union([z.string(), z.array(block)], "Only text, inline files and the agent's own tools are passed on");
}

const Block = z.discriminatedUnion("type", [
  Text,
  File,
  z.looseObject({ type: z.enum(["tool_use", "thinking", "redacted_thinking"]) }),
  z.looseObject({ type: z.literal("tool_result"), content: content(z.union([Text, File])).optional() }),
]);

const OutputConfig = z.object({ effort: z.string().optional(), format: z.looseObject({}).optional() });
type OutputConfig = z.infer<typeof OutputConfig>;

const Thinking = z.object({ type: z.string(), display: z.string().optional(), budget_tokens: z.int().optional() });
type Thinking = z.infer<typeof Thinking>;

/** Fields that are not named here, such as `model`, `metadata`, `service_tier` and `speed`, are dropped. */
const MessagesRequest = z.object({
  stream: z.literal(true),
  max_tokens: z.int().min(1),
  system: content(Text).optional(),
  messages: z.array(z.object({ role: z.string(), content: content(Block), output_config: OutputConfig.optional() })),
  tools: z.array(z.looseObject({ type: z.string().nullish() })).optional(),
  tool_choice: z.looseObject({}).optional(),
  thinking: Thinking.optional(),
  temperature: z.number().optional(),
  stop_sequences: z.array(z.string()).optional(),
  output_config: OutputConfig.optional(),
  context_management: z.object({ edits: z.array(z.looseObject({ type: z.string().startsWith("clear_") })) }).optional(),
  container: absent,
  mcp_servers: absent,
});

/** The API takes no smaller budget for thinking. */
const leastThinking = 1024;

/** Anthropic's Messages API. */
export const messages: Dialect = {
  path: "/v1/messages",
  admit,
  meter(): ReturnType<Dialect["meter"]> {
    const meter = new MessageMeter();
    return (event) => meter.read(event);
  },
};

function admit(json: unknown, grant: Grant): Admitted {
  const { data, error } = MessagesRequest.safeParse(json);
  if (error) throw new Fault("gateway_request_refused", z.prettifyError(error).slice(0, 1000));

  const withEffort = (config?: OutputConfig): OutputConfig | undefined =>
    grant.effort ? { ...config, effort: claudeEffort(grant.effort) } : config;
  const { max_tokens: asked, thinking, ...rest } = data;
  const text = JSON.stringify({
    ...rest,
    model: grant.model,
    // A tool with a type is one that the provider defines, and may run.
    tools: data.tools?.filter(({ type }) => !type || type === "custom"),
    output_config: withEffort(data.output_config),
    messages: data.messages.map((message) => ({
      ...message,
      output_config: message.output_config && withEffort(message.output_config),
    })),
  });
  return {
    demand: {
      input: inputOf(text, /"media_type":"image\/\w+","data":"[^"]*"/g),
      output: Math.min(asked, longestOutput),
    },
    body: (output) => withFields(text, { max_tokens: output, thinking: within(output, thinking) }),
  };
}

function within(output: number, thinking: Thinking | undefined): Thinking | undefined {
  if (!thinking?.budget_tokens || thinking.budget_tokens < output) return thinking;
  return output > leastThinking ? { ...thinking, budget_tokens: output - 1 } : undefined;
}

const Refusal = z.object({ error: z.object({ type: z.string(), problem: Problem }) });

/**
 * Claude Code tries most failures again, a 400 too, and hands on only an error's message.
 * So here a refusal is a 424 whose message is the problem, which the driver reads back.
 */
export const finalRefusals: MiddlewareHandler = async (context, next) => {
  await next();
  if (context.res.ok) return;
  const refused = parseJson(Refusal, await context.res.clone().text())?.error;
  if (!refused) return;
  const error = { ...refused, message: JSON.stringify(refused.problem) };
  context.res = Response.json({ type: "error", error }, { status: 424 });
};
