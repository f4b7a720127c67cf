import { EventSourceParserStream } from "eventsource-parser/stream";
import { z } from "zod";
import { Later } from "../core/later.ts";
import { Fault, Problem } from "../core/problem.ts";
import { parseJson } from "./codex/protocol.ts";
import { advisedWait, rateLimitMs } from "./waits.ts";

export interface Question {
  prompt: string;
  /** The answer's JSON Schema, and a name for it. */
  name: string;
  schema: Record<string, unknown>;
}

interface Line {
  gateway(request: Request): Response | Promise<Response>;
  /** Its grant chooses the model and the effort. */
  token: string;
  /** The same for each try at one question, so that the provider can use its cache. */
  thread: string;
  signal: AbortSignal;
}

/** A job that waits holds back the next of its kind, so it looks again this often, however far off the reset is. */
const longestWaitMs = 5 * 60_000;

const Failure = z.object({ code: z.unknown().optional(), message: z.string(), problem: Problem.optional() });
type Failure = z.infer<typeof Failure>;

const Part = z.object({ text: z.string().optional(), refusal: z.string().optional() });

const Event = z.object({
  type: z.string().optional(),
  item: z.object({ type: z.string(), content: z.array(Part).nullish() }).optional(),
  response: z.object({ error: Failure.nullish() }).optional(),
  error: Failure.nullish(),
});

/** One structured call to the model, with no tools. The text that comes back is not checked against the schema. */
export async function ask({ prompt, name, schema }: Question, line: Line): Promise<string> {
  const { gateway, token, thread, signal } = line;
  const request = new Request("http://gateway/v1/responses", {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, "content-type": "application/json", "thread-id": thread },
    body: JSON.stringify({
      stream: true,
      input: [{ type: "message", role: "user", content: [{ type: "input_text", text: prompt }] }],
      text: { format: { type: "json_schema", name, schema, strict: true } },
    }),
    signal,
  });
  const response = await gateway(request);
  if (!response.ok || !response.body) throw await refusalOf(response);
  return lastMessage(response.body, request.signal);
}

async function lastMessage(body: NonNullable<Response["body"]>, signal: AbortSignal): Promise<string> {
  let parts: z.infer<typeof Part>[] = [];
  const events = body.pipeThrough(new TextDecoderStream(), { signal }).pipeThrough(new EventSourceParserStream());
  for await (const { data } of events) {
    const { type, item, response, error } = parseJson(Event, data) ?? {};
    const failure = error ?? response?.error ?? (type === "error" && parseJson(Failure, data));
    if (failure) throw errorOf(failure);
    if (type === "response.output_item.done" && item?.type === "message") parts = item.content ?? [];
    if (type !== "response.completed" && type !== "response.incomplete") continue;

    const refusal = parts.find((part) => part.refusal)?.refusal;
    if (refusal) throw new Fault("model_policy_refused", refusal.slice(0, 1000));
    return parts.map(({ text = "" }) => text).join("");
  }
  throw new Error("The model's stream broke off");
}

async function refusalOf(response: Response): Promise<Error> {
  const { status, headers } = response;
  const body = await response.text();
  const failure = parseJson(z.object({ error: Failure }), body)?.error ?? { message: body };
  if (status === 429) return wait(Number(headers.get("retry-after")) * 1000);
  return errorOf(failure, status === 400);
}

/** Any error but a `Fault` is tried again. */
function errorOf({ code, message, problem }: Failure, isFinal = false): Error {
  const detail = message.slice(0, 1000);
  if (problem) return problem.until ? wait(problem.until - Date.now()) : new Fault(problem.code, problem.detail);
  if (code === "rate_limit_exceeded") return wait(advisedWait(message) ?? rateLimitMs);
  if (code === "insufficient_quota") return new Fault("model_usage_limit", detail);
  if (code === "context_length_exceeded") return new Fault("model_context_exceeded", detail);
  return isFinal ? new Fault("model_request_refused", detail) : new Error(`The model did not answer: ${detail}`);
}

function wait(ms: number): Later {
  return new Later("The model's limit was reached", Math.min(Math.max(ms, 1000), longestWaitMs));
}
