import { places } from "../computers/computer.ts";
import { type Entry, memoryLimits } from "../core/memory/entry.ts";
import { Fault } from "../core/problem.ts";
import { render } from "../text/render.ts";
import { fitting, rankFor } from "./rank.ts";
import { lineFor, recall } from "./recall.ts";
import type { Services } from "./services.ts";
import type { Outset, Supply } from "./supplies.ts";

const path = `${places.packet}/memory`;
const summariesShown = 3;

export async function supplyMemory(services: Services, outset: Outset): Promise<Supply> {
  const notes = await notesFor(services, outset).catch((err: unknown) => {
    if (!(err instanceof Fault)) throw err;
    services.log.warn({ err }, "An attempt starts without its repository's memory");
    return [];
  });
  const values = { command: `bash ${path}`, notes: notes.map(lineFor).join("\n"), limits: memoryLimits };
  return { files: { [path]: commandFor(outset) }, guidance: render({ template: "memory-v1", values }) };
}

/** What agents learned goes before Factory's summaries of earlier runs. */
async function notesFor(services: Services, { target, attempt }: Outset): Promise<Entry[]> {
  const ranked = rankFor(target, attempt, await recall(services, target, attempt), ({ text }) => text);
  // Several targets may have learned the same thing.
  const learned = [...new Map(ranked.filter(({ source }) => source).map((entry) => [entry.text, entry])).values()];
  const summaries = ranked.filter(({ source }) => !source).slice(0, summariesShown);
  const notes = fitting(
    [...learned, ...summaries],
    memoryLimits.promptCharacters,
    (entry) => lineFor(entry).length + 1,
  );
  if (notes.length > 0) await services.memory.logAccess(attempt.id, "prompt", notes);
  return notes;
}

/** The gateway reads the arguments, so that every rule and message is in one place. */
function commandFor({ computer, token }: Outset): string {
  return `#!/bin/bash
fields=(--data-urlencode "word=\${1-}")
for word in "\${@:2}"; do fields+=(--data-urlencode "word=$word"); done
exec curl --disable --silent --show-error --fail-with-body --max-time 30 --noproxy '*' \\
  --header 'Authorization: Bearer ${token}' "\${fields[@]}" '${computer.gatewayUrl.replace(/\/$/, "")}/memory'
`;
}
