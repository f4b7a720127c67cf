import type { SSEStreamingApi } from "hono/streaming";
import { commandCall, searchCall } from "./command-call.ts";
import type { RequestBody } from "./request.ts";
import type { Cue } from "./script.ts";

/** Streams a cue as the Responses API would: at once that it has begun, and after the pauses its one item. */
export async function streamResponse(stream: SSEStreamingApi, body: RequestBody, cue: Cue): Promise<void> {
  let sequence = 0;
  function send(type: string, fields: object): Promise<void> {
    return stream.writeSSE({ event: type, data: JSON.stringify({ type, sequence_number: sequence++, ...fields }) });
  }

  const response = { id: `resp_${cue.id}`, object: "response", model: body.model };
  await send("response.created", { response: { ...response, status: "in_progress", output: [] } });
  for (const pause of cue.pauses) await pause();

  const item = itemOf(body, cue);
  await send("response.output_item.done", { output_index: 0, item });
  const usage = usageOf(tokensIn(body.input), tokensIn(item));
  await send("response.completed", { response: { ...response, status: "completed", output: [item], usage } });
}

function itemOf(body: RequestBody, { id, reply }: Cue): object {
  if (reply.kind === "command") return commandCall(body, id, reply.command);
  if (reply.kind === "search") return searchCall(id, reply.query);
  const content = reply.kind === "message" ? [{ type: "output_text", text: reply.text, annotations: [] }] : [];
  return { type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content };
}

function usageOf(input: number, output: number): object {
  return {
    input_tokens: input,
    input_tokens_details: { cached_tokens: 0 },
    output_tokens: output,
    output_tokens_details: { reasoning_tokens: 0 },
    total_tokens: input + output,
  };
}

export function tokensIn(value: object): number {
  return Math.ceil(JSON.stringify(value).length / 4);
}
