import {
  type Account,
  accountFrom,
  type Bill,
  billOf,
  type Dimension,
  dimensions,
  type Total,
} from "../../src/core/bill.ts";
import { Fault } from "../../src/core/problem.ts";
import { describeFlaw } from "../../src/ledger/chain.ts";
import { csv } from "../csv.ts";
import { nameOf } from "../name.ts";
import { grouped, print, printJson } from "../output.ts";
import { table } from "../table.ts";
import type { Desk, Format } from "./desk.ts";
import { findTargets, repositoryIdOf } from "./find.ts";
import { readChains } from "./read.ts";

interface Options extends Format {
  by?: string;
  month?: string;
  csv?: boolean;
}

/** A row's numbers by their columns' names. Null is unknown, and undefined does not apply. */
type Figures = Record<string, number | null | undefined>;

/** Gives 1 if a damaged chain leaves the figures short. */
export async function usage(desk: Desk, typed: string | undefined, options: Options): Promise<number> {
  const { FACTORY_PRICES = new Map(), FACTORY_CURRENCY: currency } = desk.config;
  const by = readDimensions(options.by ?? "repository,month");
  if (options.month !== undefined && !/^\d{4}-(0[1-9]|1[0-2])$/.test(options.month)) {
    throw new Fault("argument_invalid", "--month: write it as 2027-01.");
  }
  const { accounts, isWhole } = await readAccounts(desk, typed);
  const bill = billOf(accounts, FACTORY_PRICES, by, options.month);

  if (options.json) await printJson(desk, jsonOf(bill, by, currency));
  else if (options.csv) await desk.write(csvOf(bill, by, currency));
  else await print(desk, bill.rows.length > 0 ? tableOf(bill, by, currency) : "There is no usage to show.");
  const { unpriced } = bill.total;
  if (unpriced.length > 0) desk.warn(`FACTORY_PRICES has no price for: ${unpriced.join(", ")}`);
  return isWhole ? 0 : 1;
}

function readDimensions(typed: string): Dimension[] {
  const words = new Set(typed.split(",").map((word) => word.trim().toLowerCase()));
  return [...words].map((word) => {
    const dimension = dimensions.find((one) => one === word);
    if (!dimension) throw new Fault("argument_invalid", `--by: "${word}" is none of ${dimensions.join(", ")}.`);
    return dimension;
  });
}

async function readAccounts(desk: Desk, typed?: string): Promise<{ accounts: Account[]; isWhole: boolean }> {
  const { rows } = await findTargets(desk, typed);
  // A repository that was renamed has one row, under its latest name.
  const names = new Map(rows.toReversed().map((row) => [repositoryIdOf(row), row.repository]));
  const accounts: Account[] = [];
  let isWhole = true;
  for await (const { row, sound, flaw } of readChains(desk, rows)) {
    if (flaw) desk.warn(`${nameOf(row)} is not counted in full: ${describeFlaw(flaw)}.`);
    isWhole &&= !flaw;
    accounts.push(accountFrom(names.get(repositoryIdOf(row)) ?? row.repository, sound));
  }
  return { accounts, isWhole };
}

function figuresOf({ input, cached, output, cost, merged }: Total, by: Dimension[]): Figures {
  const money = (parts: number): number | null => (cost === null ? null : Number((cost / parts).toFixed(6)));
  const figures = { input, cached, output, cost: money(1) };
  if (by.includes("model") || by.includes("pull-request")) return figures;
  return { ...figures, merged, "cost-per-merge": merged > 0 ? money(merged) : undefined };
}

function jsonOf({ rows, total }: Bill, by: Dimension[], currency: string): object {
  const objectOf = (row: Total, key = {}): object => {
    const fields = Object.entries({ ...key, ...figuresOf(row, by), unpriced: row.unpriced });
    return Object.fromEntries(
      fields.map(([name, value]) => [name.replaceAll(/-./g, ([, c]) => `${c}`.toUpperCase()), value]),
    );
  };
  return { currency, rows: rows.map((row) => objectOf(row, row.key)), total: objectOf(total) };
}

/** It has no row for the total, which a sum over a column would count twice. */
function csvOf({ rows, total }: Bill, by: Dimension[], currency: string): string {
  const lines = rows.map((row) => [
    ...Object.values(row.key),
    ...Object.values(figuresOf(row, by)).map((figure) => (figure === null ? "unknown" : (figure ?? ""))),
    currency,
  ]);
  return csv([[...by, ...Object.keys(figuresOf(total, by)), "currency"], ...lines]);
}

function tableOf({ rows, total }: Bill, by: Dimension[], currency: string): string {
  const cellsOf = (row: Total): string[] =>
    Object.entries(figuresOf(row, by)).map(([name, figure]) => {
      if (typeof figure !== "number") return figure === null ? "unknown" : "-";
      return name.startsWith("cost")
        ? `${figure > 0 && figure < 0.01 ? "<0.01" : figure.toFixed(2)} ${currency}`
        : grouped(figure);
    });
  return table([
    [...by, ...Object.keys(figuresOf(total, by))].map((name) => name.replaceAll("-", " ").toUpperCase()),
    ...rows.map((row) => [...Object.values(row.key), ...cellsOf(row)]),
    [...by.map((_, n) => (n === 0 ? "Total" : "")), ...cellsOf(total)],
  ]);
}
