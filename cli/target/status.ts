import type { Summary } from "../../src/core/summary.ts";
import { nameOf } from "../name.ts";
import { grouped, print, printJson, timeOf } from "../output.ts";
import { table } from "../table.ts";
import type { Desk, Format } from "./desk.ts";
import { findTargets } from "./find.ts";

const heading = ["TARGET", "STAGE", "TASKS", "LIVE", "PULL", "TOKENS", "UPDATED", "TITLE"];

export async function status(desk: Desk, typed: string | undefined, { json }: Format): Promise<number> {
  const { rows, one } = await findTargets(desk, typed);
  if (one) {
    // The list has no need of the rules, which take long to load.
    const { statusOfOne } = await import("./detail.ts");
    await statusOfOne(desk, one, { json });
  } else if (json) await printJson(desk, rows);
  else await print(desk, rows.length > 0 ? table([heading, ...rows.map(cellsOf)]) : "There are no targets.");
  return 0;
}

function cellsOf(row: Summary): string[] {
  const { stage, inquiry, done, total, live, pullRequest, usage, updatedAt, title } = row;
  return [
    nameOf(row),
    inquiry ? `${stage}+${inquiry}` : stage,
    `${done}/${total}`,
    `${live}`,
    pullRequest ? `#${pullRequest}` : "-",
    grouped(usage.input + usage.output),
    timeOf(updatedAt),
    title,
  ];
}
