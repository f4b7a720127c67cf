import { webUrlOf } from "../../src/config/config.ts";
import { Fault } from "../../src/core/problem.ts";
import type { Summary } from "../../src/core/summary.ts";
import { Board } from "../../src/ledger/board.ts";
import { nameOf, readName } from "../name.ts";
import type { Desk } from "./desk.ts";

/** Every target, a repository's, or the one that is named. The most recently changed comes first. */
export async function findTargets(desk: Desk, typed?: string): Promise<{ rows: Summary[]; one?: Summary }> {
  const name = typed === undefined ? undefined : readName(typed, webUrlOf(desk.config));
  const all = await new Board(desk.redis).all();
  if (!name) return { rows: all };

  // A target at rest keeps the name that its repository had then, so the rest are found by the id.
  const wanted = name.repository.toLowerCase();
  const ids = new Set(all.filter(({ repository }) => repository.toLowerCase() === wanted).map(repositoryIdOf));
  const rows = all.filter((row) => ids.has(repositoryIdOf(row)));
  if (!name.number && rows.length > 0) return { rows };

  const one = rows.find((row) => row.number === name.number) ?? rows.find((row) => row.pullRequest === name.number);
  if (!one) throw new Fault("target_unknown", nameOf(name));
  return { rows: [one], one };
}

export async function findTarget(desk: Desk, typed: string): Promise<Summary> {
  const { one } = await findTargets(desk, typed);
  if (!one) throw new Fault("name_invalid", `${typed} is a repository, and this command takes an issue.`);
  return one;
}

export function repositoryIdOf({ id }: Summary): string {
  return id.slice(0, id.indexOf("-"));
}
