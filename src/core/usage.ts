import { z } from "zod";

/** Model tokens. `input` includes `cached`. */
export const Usage = z.object({ input: z.int(), cached: z.int(), output: z.int() });
export type Usage = z.infer<typeof Usage>;

export const noUsage: Usage = { input: 0, cached: 0, output: 0 };

export function addUsage(a: Usage, b: Usage): Usage {
  return { input: a.input + b.input, cached: a.cached + b.cached, output: a.output + b.output };
}
