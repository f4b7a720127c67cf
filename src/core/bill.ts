import type { Receipt } from "./receipt.ts";
import { type Charge, chargesOf, costOf, type Prices } from "./spending.ts";
import { addUsage, noUsage, type Usage } from "./usage.ts";

export const dimensions = ["repository", "month", "model", "pull-request"] as const;
export type Dimension = (typeof dimensions)[number];

/** All that a bill needs of one target. */
export interface Account {
  repository: string;
  charges: Charge[];
  merge: { pullRequest: number; at: number } | undefined;
}

export interface Total extends Usage {
  /** Null if any of it went to a model with no price. */
  cost: number | null;
  /** Those models. */
  unpriced: string[];
  merged: number;
}

export interface Bill {
  rows: (Total & { key: Partial<Record<Dimension, string>> })[];
  total: Total;
}

/** A charge or a merge. */
type Item = Total & Record<Dimension, string>;

const nothing: Total = { ...noUsage, cost: 0, unpriced: [], merged: 0 };
const inOrder = new Intl.Collator("en", { numeric: true });

export function accountFrom(repository: string, receipts: Receipt[]): Account {
  return { repository, charges: chargesOf(receipts), merge: receipts.find((one) => one.type === "run.merged") };
}

/** One row for each combination of `by`, in order. `month` is in UTC, and is written as 2027-01. */
export function billOf(accounts: Account[], prices: Prices, by: Dimension[], month?: string): Bill {
  const items = accounts
    .flatMap((account) => itemsOf(account, prices, by))
    .filter((item) => !month || item.month === month);
  const rows = new Map<string, Bill["rows"][number]>();
  for (const item of items) {
    const name = by.map((dimension) => item[dimension]).join(" ");
    const key = Object.fromEntries(by.map((dimension) => [dimension, item[dimension]]));
    rows.set(name, { key, ...add(rows.get(name) ?? nothing, item) });
  }
  return {
    rows: [...rows].sort(([a], [b]) => inOrder.compare(a, b)).map(([, row]) => row),
    total: items.reduce(add, nothing),
  };
}

/** By pull request, all that a target spent belongs to the month of its merge. No merge belongs to a model. */
function itemsOf({ repository, charges, merge }: Account, prices: Prices, by: Dimension[]): Item[] {
  const wholly = by.includes("pull-request");
  if (wholly && !merge) return [];
  const blank = { ...nothing, repository, model: "", "pull-request": `${repository}#${merge?.pullRequest}` };
  const spent = charges.map((charge): Item => {
    const model = charge.model ?? "(unnamed)";
    const cost = costOf(charge, prices) ?? null;
    const month = monthOf(wholly && merge ? merge : charge);
    return { ...blank, ...charge.usage, model, month, cost, unpriced: cost === null ? [model] : [] };
  });
  return merge && !by.includes("model") ? [...spent, { ...blank, month: monthOf(merge), merged: 1 }] : spent;
}

function add(a: Total, b: Total): Total {
  return {
    ...addUsage(a, b),
    cost: a.cost === null || b.cost === null ? null : a.cost + b.cost,
    unpriced: [...new Set([...a.unpriced, ...b.unpriced])],
    merged: a.merged + b.merged,
  };
}

function monthOf({ at }: { at: number }): string {
  return new Date(at).toISOString().slice(0, 7);
}
