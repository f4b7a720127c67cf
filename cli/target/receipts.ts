import { momentOf } from "../../src/core/audit/timeline.ts";
import { evolve } from "../../src/core/evolve.ts";
import { explain, Fault } from "../../src/core/problem.ts";
import type { Receipt } from "../../src/core/receipt.ts";
import type { Target } from "../../src/core/state.ts";
import { describeFlaw, faultOf } from "../../src/ledger/chain.ts";
import { nameOf } from "../name.ts";
import { counted, print, printJson, timeOf } from "../output.ts";
import { table } from "../table.ts";
import type { Desk, Format } from "./desk.ts";
import { describe, detailOf } from "./detail.ts";
import { findTarget, findTargets } from "./find.ts";
import { readChain, readChains } from "./read.ts";

/** Of a damaged chain it shows what is sound, and then fails. */
export async function show(desk: Desk, typed: string, { json }: Format): Promise<number> {
  const { row, sound, flaw } = await readChain(desk, await findTarget(desk, typed));
  const rows = sound
    .map(momentOf)
    .map(({ seq, at, type, about, problem }) => [`${seq}`, timeOf(at), type, `${about ?? ""} ${problem ?? ""}`.trim()]);
  await (json ? printJson(desk, sound) : print(desk, table([["SEQ", "TIME", "TYPE", "ABOUT"], ...rows])));
  if (flaw) throw faultOf(flaw, nameOf(row));
  return 0;
}

export async function verify(desk: Desk, typed: string | undefined, { json }: Format): Promise<number> {
  const { rows, one } = await findTargets(desk, typed);
  const results = [];
  const broken: string[] = [];
  for await (const { row, sound, flaw, end } of readChains(desk, rows)) {
    const found = { firstBadLink: flaw?.link ?? null, problem: flaw?.code ?? null };
    results.push({ target: nameOf(row), id: row.id, sound: sound.length, ...found, head: end.hash });
    if (flaw) broken.push(`${nameOf(row)}: ${describeFlaw(flaw)}.`);
  }
  const fixes = new Set(results.flatMap(({ problem }) => (problem ? explain(problem).fix : [])));
  const receipts = results.reduce((total, { sound }) => total + sound, 0);
  const lines = [
    ...broken,
    ...fixes,
    `Verified ${counted(receipts, "receipt")} of ${counted(rows.length, "target")}: ${broken.length || "none"} broken.`,
    ...(one && broken.length === 0 ? [`The last hash is ${results[0]?.head}.`] : []),
  ];
  await (json ? printJson(desk, results) : print(desk, lines.join("\n")));
  return broken.length > 0 ? 1 : 0;
}

/** The state after the decision that wrote receipt `to`. It works up to a bad link. */
export async function replay(desk: Desk, typed: string, { json, to }: Format & { to?: number }): Promise<number> {
  const { row, sound, flaw } = await readChain(desk, await findTarget(desk, typed));
  const asked = sound[(to ?? sound.length) - 1];
  const told = asked ? upToDecision(sound, asked, flaw !== undefined) : [];
  const [last, target] = [told.at(-1), told.reduce<Target | undefined>(evolve, undefined)];
  if (flaw && !(to && last)) throw faultOf(flaw, nameOf(row));
  if (!last || !target) throw new Fault("argument_invalid", `--to: ${nameOf(row)} has receipts 1 to ${sound.length}.`);
  if (last !== asked) desk.warn(`Receipts are written in batches, so this is the state after receipt ${last.seq}.`);
  await (json ? printJson(desk, target) : print(desk, describe(detailOf(target, last.at))));
  return 0;
}

/**
 * A decision's receipts share their time, and a target never was in a state between them. A bad link may have cut
 * the last decision short, so that one is left out.
 */
function upToDecision(sound: Receipt[], { seq, at }: Receipt, damaged: boolean): Receipt[] {
  const next = sound.findIndex((receipt) => receipt.seq > seq && receipt.at !== at);
  if (next >= 0) return sound.slice(0, next);
  return damaged ? sound.slice(0, sound.findLastIndex((receipt) => receipt.at !== at) + 1) : sound;
}
