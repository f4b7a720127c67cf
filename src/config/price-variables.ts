import { z } from "zod";
import type { Prices } from "../core/spending.ts";

const amount = String.raw`\s*(\d+(?:\.\d+)?|\.\d+)\s*`;
const entry = new RegExp(String.raw`^\s*([^\s=]+)\s*=${amount}/${amount}/${amount}$`);

function readPrices(text: string, { addIssue }: z.RefinementCtx): Prices {
  const prices: Prices = new Map();
  for (const item of text.split(/[,\n]/).filter((item) => item.trim())) {
    const [, model, input, cached, output] = entry.exec(item.toLowerCase()) ?? [];
    if (!model) addIssue(`"${item.trim()}" must be model=input/cached/output, such as my-model=1.25/0.125/10`);
    else if (prices.has(model)) addIssue(`${model} has two prices`);
    else prices.set(model, { input: Number(input), cached: Number(cached), output: Number(output) });
  }
  return prices;
}

export const priceVariables = {
  FACTORY_PRICES: z.string().transform(readPrices).optional(),
  FACTORY_CURRENCY: z
    .string()
    .regex(/^[a-z]{3}$/i, "must be a currency's code, such as USD")
    .toUpperCase()
    .default("USD"),
};
