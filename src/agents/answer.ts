import { z } from "zod";
import { DeliveryResult } from "../core/result.ts";

/** A result is stored in a receipt and shown on GitHub, so it has to be bounded. */
const maxLength = 1_000_000;

export type Answer = { result: DeliveryResult } | { flaw: string };

/** The agent does not check its own last message against the schema. */
export function readAnswer(text: string): Answer {
  if (text.length > maxLength) return { flaw: `It is longer than ${maxLength} characters.` };
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return { flaw: "It is not JSON." };
  }
  const { data, error } = DeliveryResult.safeParse(json);
  return data ? { result: data } : { flaw: z.prettifyError(error) };
}
