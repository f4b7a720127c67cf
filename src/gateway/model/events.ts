import { createParser, type EventSourceMessage } from "eventsource-parser";
import { z } from "zod";
import type { Usage } from "../../core/usage.ts";
import type { ProviderResponse } from "./provider.ts";

export interface ModelEvent {
  name: string | undefined;
  data: string;
  isError: boolean;
  /** On the last event of a response. */
  usage: Usage | undefined;
}

const Count = z.int().nonnegative();

const ReportedUsage = z
  .object({
    input_tokens: Count,
    input_tokens_details: z.object({ cached_tokens: Count.nullish() }).nullish(),
    output_tokens: Count,
  })
  .transform((usage) => ({
    input: usage.input_tokens,
    cached: usage.input_tokens_details?.cached_tokens ?? 0,
    output: usage.output_tokens,
  }));

const Payload = z.object({
  type: z.string().optional(),
  error: z.unknown().optional(),
  response: z.object({ usage: z.unknown().optional() }).nullish(),
});

/** Each event of the provider's stream, as soon as its last byte has come. */
export async function* modelEvents({ body }: ProviderResponse): AsyncGenerator<ModelEvent> {
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  const decoder = new TextDecoder();
  for await (const chunk of body) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield* messages.splice(0).filter(isPayload).map(readEvent);
  }
}

/** Some servers close with "[DONE]", which is not JSON and not part of this API. */
function isPayload({ data }: EventSourceMessage): boolean {
  return data.startsWith("{");
}

function readEvent({ event, data }: EventSourceMessage): ModelEvent {
  const { type, error, response } = Payload.parse(JSON.parse(data));
  const isError = type === "error" || type === "response.failed" || Boolean(error);
  const isLast = type === "response.completed" || type === "response.incomplete" || type === "response.failed";
  return { name: event, data, isError, usage: isLast ? ReportedUsage.safeParse(response?.usage).data : undefined };
}
