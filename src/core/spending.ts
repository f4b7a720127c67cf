import type { Receipt } from "./receipt.ts";
import { noUsage, type Usage } from "./usage.ts";

/** Money for a million tokens of each kind, by the model's name in lower case. */
export type Prices = Map<string, { input: number; cached: number; output: number }>;

/** Tokens that were spent on one model, and when they were recorded. */
export interface Charge {
  at: number;
  model: string | undefined;
  usage: Usage;
}

/** An attempt's receipts give its usage so far, so each is charged only for what is new. */
export function chargesOf(receipts: Receipt[]): Charge[] {
  const models = new Map<string, string | undefined>();
  const counted = new Map<string, Usage>();
  const charges: Charge[] = [];
  for (const receipt of receipts) {
    if (receipt.type === "attempt.started") models.set(receipt.attempt, receipt.model);
    if (!("usage" in receipt)) continue;
    const { at, usage } = receipt;
    if ("attempt" in receipt) {
      const before = counted.get(receipt.attempt) ?? noUsage;
      const most = combine(usage, before, Math.max);
      counted.set(receipt.attempt, most);
      charges.push({ at, model: models.get(receipt.attempt), usage: combine(most, before, (a, b) => a - b) });
    } else charges.push({ at, model: receipt.model, usage });
  }
  return charges.filter(({ usage }) => usage.input + usage.output > 0);
}

/** Undefined for a model with no price. */
export function costOf({ model = "", usage }: Charge, prices: Prices): number | undefined {
  const price = prices.get(model.toLowerCase());
  if (!price) return undefined;
  return ((usage.input - usage.cached) * price.input + usage.cached * price.cached + usage.output * price.output) / 1e6;
}

function combine(a: Usage, b: Usage, by: (a: number, b: number) => number): Usage {
  return { input: by(a.input, b.input), cached: by(a.cached, b.cached), output: by(a.output, b.output) };
}
