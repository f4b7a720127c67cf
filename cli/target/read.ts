import { Fault } from "../../src/core/problem.ts";
import type { Receipt } from "../../src/core/receipt.ts";
import type { Target } from "../../src/core/state.ts";
import type { Summary } from "../../src/core/summary.ts";
import { verify } from "../../src/ledger/chain.ts";
import { Streams } from "../../src/ledger/streams.ts";
import { nameOf } from "../name.ts";
import type { Desk } from "./desk.ts";

export interface Chain {
  row: Summary;
  /** The receipts before the first bad link. */
  sound: Receipt[];
  bad: number | undefined;
  /** The last link's hash. */
  head: string | undefined;
}

const atOnce = 50;

export async function readTarget(streams: Streams, row: Summary): Promise<Target> {
  const { target } = await streams.head(row.id);
  if (!target) throw brokenAt(row, 1);
  return target;
}

/** A target that is on the board had receipts, so with none it lacks its first. */
export async function readChain({ redis }: Desk, row: Summary): Promise<Chain> {
  const links = await new Streams(redis).links(row.id);
  const { sound, bad } = verify(row.id, links);
  return { row, sound, bad: links.length === 0 ? 1 : bad, head: links.at(-1)?.hash };
}

/** Only a few are in memory at a time. */
export async function* readChains(desk: Desk, rows: Summary[]): AsyncGenerator<Chain> {
  for (let from = 0; from < rows.length; from += atOnce) {
    yield* await Promise.all(rows.slice(from, from + atOnce).map((row) => readChain(desk, row)));
  }
}

export function brokenAt(row: Summary, link: number): Fault {
  return new Fault("chain_broken", `The first bad link is receipt ${link} of ${nameOf(row)}.`);
}
