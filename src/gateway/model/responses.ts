import { z } from "zod";
import type { Grant } from "../../ledger/grants.ts";
import type { Admitted, Dialect } from "./dialect.ts";
import { admit, inputOf, longestOutput, withEffort, withFields } from "./request.ts";

const Count = z.int().nonnegative();

const LastEvent = z
  .object({
    type: z.enum(["response.completed", "response.incomplete", "response.failed"]),
    response: z.object({
      usage: z.object({
        input_tokens: Count,
        input_tokens_details: z.object({ cached_tokens: Count.nullish() }).nullish(),
        output_tokens: Count,
      }),
    }),
  })
  .transform(({ response: { usage } }) => ({
    input: usage.input_tokens,
    cached: usage.input_tokens_details?.cached_tokens ?? 0,
    output: usage.output_tokens,
  }));

/** OpenAI's Responses API. */
export const responses: Dialect = {
  path: "/responses",
  admit: admitResponse,
  meter: () => (event) => LastEvent.safeParse(event).data,
};

function admitResponse(json: unknown, grant: Grant): Admitted {
  const { max_output_tokens: asked, ...request } = withEffort(admit(json, grant), grant.effort);
  const text = JSON.stringify(request);
  return {
    demand: {
      input: inputOf(text, /"image_url":"data:[^"]*"/g),
      output: Math.min(asked ?? longestOutput, longestOutput),
    },
    body: (output) =>
      withFields(text, {
        model: grant.model,
        store: false,
        // A cap above a model's own is an error on some servers, so it is sent only when it binds.
        max_output_tokens: output < longestOutput ? output : undefined,
      }),
  };
}
