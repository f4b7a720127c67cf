import { z } from "zod";
import { Report, StrictReport } from "../core/inquiry/report.ts";
import { DeliveryResult } from "../core/result.ts";
import type { Ending } from "../core/state.ts";

/** A result is stored in a receipt and shown on GitHub, so it has to be bounded. */
const maxLength = 1_000_000;

/** What one kind of attempt is asked, and how it answers. */
export interface Form {
  /** The file in `prompts/`. Its version is recorded with each attempt, so a change of meaning gets a new one. */
  prompt: string;
  /** Strict structured output allows no optional field. */
  schema: Record<string, unknown>;
  ending: z.ZodType<Ending>;
}

export const deliveryForm: Form = {
  prompt: "deliver-v1",
  schema: z.toJSONSchema(DeliveryResult.required()),
  ending: DeliveryResult.transform((result): Ending => ({ kind: "finished", result })),
};

export const probeForm: Form = {
  prompt: "probe-v1",
  schema: z.toJSONSchema(StrictReport),
  ending: Report.transform((report): Ending => ({ kind: "reported", report })),
};

/** The agent does not check its own last message against the schema. */
export function readAnswer(text: string, form: Form): { ending: Ending } | { flaw: string } {
  if (text.length > maxLength) return { flaw: `It is longer than ${maxLength} characters.` };
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return { flaw: "It is not JSON." };
  }
  const { data, error } = form.ending.safeParse(json);
  return data ? { ending: data } : { flaw: z.prettifyError(error) };
}
