import { webUrlOf } from "../../src/config/config.ts";
import { Fault } from "../../src/core/problem.ts";
import type { Listing } from "../../src/core/summary.ts";
import { Board } from "../../src/ledger/board.ts";
import { nameOf, readName } from "../name.ts";
import type { Desk } from "./desk.ts";

/** Every target, a repository's, or the one that is named, archived or not. The most recently changed comes first. */
export async function findTargets(desk: Desk, typed?: string): Promise<{ rows: Listing[]; one?: Listing }> {
  const name = typed === undefined ? undefined : readName(typed, webUrlOf(desk.config));
  const board = new Board(desk.redis);
  const found = (await Promise.all([board.all(), board.archived()])).flat();
  // One that moves between the two reads is in both.
  const all = [...new Map(found.map((row) => [row.id, row])).values()].sort((a, b) => b.updatedAt - a.updatedAt);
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

export async function findTarget(desk: Desk, typed: string): Promise<Listing> {
  const { one } = await findTargets(desk, typed);
  if (!one) throw new Fault("name_invalid", `${typed} is a repository, and this command takes an issue.`);
  return one;
}

export function repositoryIdOf({ id }: Listing): string {
  return id.slice(0, id.indexOf("-"));
}
