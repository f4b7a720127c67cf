import { z } from "zod";
import { noUsage, type Usage } from "../../core/usage.ts";

const Count = z.int().nonnegative().nullish();

const Counts = z.object({
  input_tokens: Count,
  cache_creation_input_tokens: Count,
  cache_read_input_tokens: Count,
  output_tokens: Count,
});
type Counts = z.infer<typeof Counts>;

const Counted = z.union([
  z.object({ type: z.literal("message_start"), message: z.object({ usage: Counts }) }),
  z.object({ type: z.literal("message_delta"), usage: Counts }),
]);

/** Reads a stream of the Messages API, which counts the input at its start and the output at its end. */
export class MessageMeter {
  #start: Counts = {};

  /** The response's usage, if this event ends it. */
  read(event: unknown): Usage | undefined {
    const { data } = Counted.safeParse(event);
    if (data?.type === "message_start") this.#start = data.message.usage;
    if (data?.type !== "message_delta") return undefined;

    const count = (name: keyof Counts): number => data.usage[name] ?? this.#start[name] ?? 0;
    const cached = count("cache_read_input_tokens");
    const input = count("input_tokens") + count("cache_creation_input_tokens") + cached;
    return { ...noUsage, input, cached, output: count("output_tokens") };
  }
}
