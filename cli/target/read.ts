import { Fault } from "../../src/core/problem.ts";
import type { Target } from "../../src/core/state.ts";
import type { Listing } from "../../src/core/summary.ts";
import { faultOf } from "../../src/ledger/chain.ts";
import { type Chain, Streams } from "../../src/ledger/streams.ts";
import { artifactsOf } from "../artifacts.ts";
import { nameOf } from "../name.ts";
import type { Desk } from "./desk.ts";

const atOnce = 50;

export async function streamsOf({ redis, config }: Desk): Promise<Streams> {
  return new Streams(redis, await artifactsOf(config));
}

export async function readTarget(streams: Streams, row: Listing): Promise<Target> {
  const { target, flaw } = await streams.head(row.id);
  if (flaw) throw faultOf(flaw, nameOf(row));
  if (!target) throw new Fault("target_unknown", nameOf(row));
  return target;
}

export async function readChain(desk: Desk, row: Listing): Promise<Chain & { row: Listing }> {
  return { row, ...(await (await streamsOf(desk)).chain(row.id)) };
}

/** Only a few are in memory at a time. */
export async function* readChains(desk: Desk, rows: Listing[]): AsyncGenerator<Chain & { row: Listing }> {
  const streams = await streamsOf(desk);
  for (let from = 0; from < rows.length; from += atOnce) {
    const some = rows.slice(from, from + atOnce);
    yield* await Promise.all(some.map(async (row) => ({ row, ...(await streams.chain(row.id)) })));
  }
}
