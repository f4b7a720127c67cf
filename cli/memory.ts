import { type Config, webUrlOf } from "../src/config/config.ts";
import type { Entry } from "../src/core/memory/entry.ts";
import { Fault } from "../src/core/problem.ts";
import { findRepository } from "../src/github/targets.ts";
import { settleLessons } from "../src/steps/recall.ts";
import { cut } from "../src/text/quote.ts";
import { consult } from "./deployment.ts";
import type { Foundation } from "./foundation.ts";
import { readName } from "./name.ts";
import { print, printJson, terminal } from "./output.ts";
import { table } from "./table.ts";
import type { Teardown } from "./teardown.ts";

export async function list(config: Config, typed: string, json: boolean, teardown: Teardown): Promise<void> {
  const foundation = await consult(config, teardown);
  const repositoryId = await idOf(foundation, typed);
  await settleLessons(foundation, repositoryId);
  const entries = await foundation.memory.entries(repositoryId);
  await (json ? printJson(terminal, entries) : print(terminal, tableOf(entries)));
}

/** Deletes one entry, or with none named all. Gives the exit code. */
export async function forget(
  config: Config,
  typed: string,
  entry: string | undefined,
  teardown: Teardown,
): Promise<number> {
  const foundation = await consult(config, teardown);
  const count = await foundation.memory.forget(await idOf(foundation, typed), entry?.trim().toLowerCase());
  if (count === 0 && entry !== undefined) {
    console.error(`${typed} has no entry of that id. \`factory memory list ${typed}\` shows those that it has.`);
    return 1;
  }
  console.log(`Deleted ${count} ${count === 1 ? "entry" : "entries"}.`);
  await foundation.redis.bgrewriteaof().catch((error: Error) => {
    console.error(
      `Redis's append-only file holds the text until its next rewrite, which did not start: ${error.message}`,
    );
  });
  return 0;
}

async function idOf({ config, github }: Foundation, typed: string): Promise<number> {
  if (/^\d+$/.test(typed)) return Number(typed);
  const name = readName(typed, webUrlOf(config));
  if (name.number) throw new Fault("name_invalid", `${typed} is an issue, and this command takes a repository.`);
  return (await findRepository(github, name.repository)).repository.repositoryId;
}

function tableOf(entries: readonly Entry[]): string {
  if (entries.length === 0) return "There are no entries.";
  const rows = entries.map(({ id, scope, source, at, text }) => [
    id,
    scope,
    source ? source.target.replace(/^\d+-/, "#") : "Factory",
    new Date(at).toISOString().slice(0, 10),
    cut(text.replaceAll(/\s+/g, " "), 100),
  ]);
  return table([["ID", "SCOPE", "FROM", "DATE", "TEXT"], ...rows]);
}
