import { open } from "node:fs/promises";
import type { Readable } from "node:stream";
import { Fault } from "../../src/core/problem.ts";
import { Archive, type Part } from "../../src/ledger/archive.ts";
import { Queues } from "../../src/ledger/queues.ts";
import { workerListens } from "../../src/ledger/signals.ts";
import { artifactsOf } from "../artifacts.ts";
import { nameOf } from "../name.ts";
import { counted, print, printJson } from "../output.ts";
import { silent } from "../silent.ts";
import type { Desk, Format } from "./desk.ts";
import { readWholeExport, writeExport } from "./export-file.ts";
import { findTarget } from "./find.ts";

/** A damaged chain does not keep the rest from being saved. It is left out, as are the clocks, and the exit code is 1. */
export async function exportAll(desk: Desk): Promise<number> {
  let code = 0;
  async function* soundParts(): AsyncGenerator<Part> {
    for await (const part of (await archiveOf(desk)).parts()) {
      if (part instanceof Fault) {
        desk.warn(`A chain that cannot be read is left out. ${reasonOf(part)}`);
        code = 1;
      } else if (part.kind !== "clocks" || code === 0) yield part;
    }
  }
  if (await workerListens(desk.redis)) desk.warn("A worker is running, so this export may miss what it does next.");
  for await (const line of writeExport(soundParts())) if (!(await desk.write(line))) break;
  return code;
}

export async function importAll(desk: Desk, input: Readable, { json }: Format): Promise<number> {
  const archive = await archiveOf(desk);
  const queues = desk.teardown.closing(new Queues(desk.redis, silent));
  const tally = { imported: 0, present: 0, refused: [] as string[] };
  let clocks: Part | undefined;

  for await (const part of readWholeExport(input)) {
    if (part.kind === "clocks") {
      clocks = part;
      continue;
    }
    const outcome = await archive.restore(part, queues);
    if (!outcome || !("id" in part)) continue;
    if (outcome === "longer") tally.imported++;
    else if (outcome === "same" || outcome === "shorter") tally.present++;
    else {
      const why = outcome === "different" ? "This Redis has a different history for it." : reasonOf(outcome);
      tally.refused.push(`${part.kind} ${part.id}`);
      desk.warn(`Refused ${part.kind} ${part.id}. ${why}`);
    }
  }
  // Earlier clocks make old triggers count. That is safe only if every receipt that answered one is here.
  const { imported, present, refused } = tally;
  if (clocks && refused.length === 0) await archive.restore(clocks, queues);

  const text = `Imported ${counted(imported, "chain")}. Here already: ${present}. Refused: ${refused.length}.`;
  await (json ? printJson(desk, tally) : print(desk, text));
  return refused.length > 0 ? 1 : 0;
}

export async function setAside(desk: Desk, typed: string, { json }: Format): Promise<number> {
  const row = await findTarget(desk, typed);
  if (!(await (await archiveOf(desk)).setAside(row))) {
    throw new Fault("argument_invalid", `The receipts of ${nameOf(row)} are sound, so they stay.`);
  }
  const kept = `receipts/${row.id}/`;
  const text = `Set aside the receipts of ${nameOf(row)}, in the artifacts' ${kept}. \`/factory run\` goes on from its branch.`;
  await (json ? printJson(desk, { target: nameOf(row), id: row.id, kept }) : print(desk, text));
  return 0;
}

async function archiveOf({ redis, config }: Desk): Promise<Archive> {
  return new Archive(redis, await artifactsOf(config));
}

function reasonOf({ problem: { code, detail } }: Fault): string {
  return code === "format_newer" ? `${detail} Upgrade Factory.` : `${detail}`;
}

/** `-` is the standard input. */
export async function openInput(path: string): Promise<Readable> {
  if (path === "-") return process.stdin;
  try {
    const file = await open(path);
    if (!(await file.stat()).isDirectory()) return file.createReadStream();
    await file.close();
  } catch (cause) {
    throw new Fault("argument_invalid", cause instanceof Error ? cause.message : path, { cause });
  }
  throw new Fault("argument_invalid", `${path} is a folder.`);
}
