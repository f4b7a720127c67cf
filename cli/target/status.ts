import { explain } from "../../src/core/problem.ts";
import { storedProblems } from "../../src/core/problems/stored.ts";
import type { Summary } from "../../src/core/summary.ts";
import { nameOf } from "../name.ts";
import { counted, grouped, print, printJson, timeOf } from "../output.ts";
import { table } from "../table.ts";
import type { Desk, Format } from "./desk.ts";
import { findTargets } from "./find.ts";

const heading = ["TARGET", "STAGE", "TASKS", "LIVE", "PULL", "TOKENS", "UPDATED", "TITLE"];

export async function status(desk: Desk, typed: string | undefined, { json }: Format): Promise<number> {
  const { rows: found, one } = await findTargets(desk, typed);
  const rows = found.filter((row): row is Summary => "stage" in row);
  if (one) {
    // The list has no need of the rules, which take long to load.
    const { statusOfOne } = await import("./detail.ts");
    await statusOfOne(desk, one, { json });
  } else if (json) await printJson(desk, rows);
  else await print(desk, listOf(rows, found.length - rows.length));
  return 0;
}

function listOf(rows: Summary[], archived: number): string {
  const flawed = rows.flatMap((row) =>
    row.problems.filter((code) => code in storedProblems).map((code) => `${nameOf(row)}: ${explain(code).cause}`),
  );
  const lines = [
    ...(rows.length > 0 ? [table([heading, ...rows.map(cellsOf)])] : []),
    ...flawed,
    ...(archived > 0 ? [`Archived, and shown only by name: ${counted(archived, "target")}.`] : []),
  ];
  return lines.join("\n") || "There are no targets.";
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
