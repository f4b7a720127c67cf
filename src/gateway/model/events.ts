import { createParser, type EventSourceMessage } from "eventsource-parser";
import { z } from "zod";
import type { Usage } from "../../core/usage.ts";
import type { Dialect } from "./dialect.ts";
import type { ProviderResponse } from "./provider.ts";

interface ModelEvent {
  name: string | undefined;
  data: string;
  isError: boolean;
  /** On the last event of a response. */
  usage: Usage | undefined;
}

const Payload = z.object({
  type: z.string().optional(),
  error: z.unknown().optional(),
});

/** Each event of the provider's stream, as soon as its last byte has come. */
export async function* modelEvents({ body }: ProviderResponse, dialect: Dialect): AsyncGenerator<ModelEvent> {
  const messages: EventSourceMessage[] = [];
  const parser = createParser({ onEvent: (message) => messages.push(message) });
  const meter = dialect.meter();
  const decoder = new TextDecoder();
  for await (const chunk of body) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    yield* messages
      .splice(0)
      .filter(isPayload)
      .map((message) => readEvent(message, meter));
  }
}

/** Some servers close with "[DONE]", which is not JSON and not part of this API. */
function isPayload({ data }: EventSourceMessage): boolean {
  return data.startsWith("{");
}

function readEvent({ event, data }: EventSourceMessage, meter: ReturnType<Dialect["meter"]>): ModelEvent {
  const json: unknown = JSON.parse(data);
  const { type, error } = Payload.parse(json);
  const isError = type === "error" || type === "response.failed" || Boolean(error);
  return { name: event, data, isError, usage: meter(json) };
}
