import { z } from "zod";
import type { Reader } from "./reader.ts";
import { ReadRefusal } from "./refusal.ts";
import { Annotation, CheckRun, CheckRuns } from "./shapes.ts";

const note: string = "[withheld by Factory: the commit is not the head of a branch of this repository]";

export async function readCheckRuns(reader: Reader, path: string): Promise<object> {
  const page = await reader.get(CheckRuns, path);
  // They are all on one commit.
  const [first] = page.check_runs;
  if (!first || (await ranOnOwnCode(reader, first))) return page;
  return { ...page, check_runs: page.check_runs.map(resultOnly) };
}

export async function readCheckRun(reader: Reader, id: string): Promise<CheckRun> {
  const run = await reader.get(CheckRun, `/check-runs/${id}`);
  return (await ranOnOwnCode(reader, run)) ? run : resultOnly(run);
}

export async function readAnnotations(reader: Reader, id: string, path: string): Promise<object[]> {
  const run = await reader.get(CheckRun, `/check-runs/${id}`);
  if (!(await ranOnOwnCode(reader, run))) throw new ReadRefusal(403, note);
  return reader.get(z.array(Annotation), path);
}

/** GitHub serves a fork's commits under this repository's name too, and their code decides what a check says. */
async function ranOnOwnCode(reader: Reader, { head_sha }: CheckRun): Promise<boolean> {
  const branches = await reader.get(z.array(z.unknown()), `/commits/${head_sha}/branches-where-head`);
  return branches.length > 0;
}

/** The name goes too: it comes from the commit's own workflow file. */
function resultOnly(run: CheckRun): CheckRun {
  return { ...run, name: note, output: { summary: note } };
}
