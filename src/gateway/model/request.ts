import { z } from "zod";
import { Fault } from "../../core/problem.ts";
import { type Grant, leastOutput } from "../../ledger/grants.ts";

// Everything here is a list of what is allowed, so a new way to make the provider fetch or keep things stays shut.

interface Tool {
  type: string;
  execution?: unknown;
  tools?: Tool[];
}

const Tool: z.ZodType<Tool> = z.looseObject({ type: z.string(), tools: z.lazy(() => Tools).optional() });
const Tools = z.array(Tool);

const absent = z.null("The provider may not keep or fetch anything for an agent").optional();
const inline = z.string().startsWith("data:", "Only data: URLs are passed on");

const Part = z.discriminatedUnion("type", [
  z.looseObject({ type: z.enum(["input_text", "output_text", "text", "reasoning_text", "refusal"]) }),
  z.looseObject({ type: z.literal("input_image"), image_url: inline, file_id: absent }),
  z.looseObject({ type: z.literal("input_file"), file_data: inline, file_url: absent, file_id: absent }),
]);
const Content = z.union([z.string(), z.array(Part)], "Only text, and files as data: URLs, are passed on");

const Item = z.discriminatedUnion("type", [
  z.looseObject({ type: z.literal("message").optional(), role: z.string(), content: Content }),
  z.looseObject({ type: z.enum(["function_call_output", "custom_tool_call_output"]), output: Content }),
  z.looseObject({ type: z.enum(["additional_tools", "tool_search_output"]), tools: Tools }),
  z.looseObject({ type: z.enum(["function_call", "custom_tool_call", "tool_search_call", "web_search_call"]) }),
  z.looseObject({ type: z.literal("reasoning") }),
  z.object({ type: z.literal("configuration_update"), reasoning: z.looseObject({}) }),
]);

/** Fields that are not named here, such as `model`, `store`, `service_tier` and `client_metadata`, are dropped. */
const ModelRequest = z.object({
  stream: z.literal(true),
  input: z.union([z.string(), z.array(Item)]),
  instructions: z.string().nullish(),
  tools: Tools.nullish(),
  tool_choice: z.union([z.enum(["auto", "none", "required"]), Tool.refine(runsInComputer)]).optional(),
  parallel_tool_calls: z.boolean().optional(),
  reasoning: z.looseObject({}).nullish(),
  text: z.looseObject({}).nullish(),
  include: z.array(z.string()).nullish(),
  max_output_tokens: z.int().min(leastOutput).nullish(),
  prompt_cache_key: z.string().optional(),
  // Dropping these would change what the request means, so they are refused.
  previous_response_id: absent,
  conversation: absent,
  prompt: absent,
  background: z.literal(false).nullish(),
});
type ModelRequest = z.infer<typeof ModelRequest>;

/** No model writes more than this in one response. */
export const longestOutput: number = 128_000;
const bytesPerToken: number = 4;
const tokensPerImage: number = 2500;

/** The part of an agent's request that may go to the provider. */
export function admit(json: unknown, { webSearch = false }: Pick<Grant, "webSearch">): ModelRequest {
  const { data, error } = ModelRequest.safeParse(json);
  if (error) throw new Fault("gateway_request_refused", z.prettifyError(error).slice(0, 1000));

  // Hosted tools, which the provider would run, are dropped wherever they are offered.
  function allowed(tools: Tool[]): Tool[] {
    return tools
      .filter((tool) => runsInComputer(tool) || (webSearch && tool.type === "web_search"))
      .map((tool) => ({ ...tool, tools: tool.tools && allowed(tool.tools) }));
  }
  const input = Array.isArray(data.input)
    ? data.input.map((item) =>
        item.type === "additional_tools" || item.type === "tool_search_output"
          ? { ...item, tools: allowed(item.tools) }
          : item,
      )
    : data.input;
  return { ...data, input, tools: data.tools && allowed(data.tools) };
}

/** Sets the effort wherever a request can: at its top, and in the items that change it midway. */
export function withEffort(request: ModelRequest, effort: string | undefined): ModelRequest {
  if (!effort) return request;
  const input = Array.isArray(request.input)
    ? request.input.map((item) => (item.type === "configuration_update" ? { ...item, reasoning: { effort } } : item))
    : request.input;
  return { ...request, input, reasoning: { ...request.reasoning, effort } };
}

/** An estimate, which the provider's own count replaces when the response ends. `images` matches each in the JSON. */
export function inputOf(json: string, images: RegExp): number {
  const found = json.match(images) ?? [];
  const bytes = found.reduce((rest, image) => rest - Buffer.byteLength(image), Buffer.byteLength(json));
  return Math.ceil(bytes / bytesPerToken) + found.length * tokensPerImage;
}

/** Adds fields to an object's JSON, so that a long conversation is written out once. Neither may be empty. */
export function withFields(json: string, fields: object): string {
  return `${json.slice(0, -1)},${JSON.stringify(fields).slice(1)}`;
}

export function tokensIn(text: string): number {
  return Math.ceil(Buffer.byteLength(text) / bytesPerToken);
}

function runsInComputer({ type, execution }: Tool): boolean {
  return ["function", "custom", "namespace"].includes(type) || (type === "tool_search" && execution === "client");
}
