import type { Entry } from "../core/memory/entry.ts";
import { hasEarned } from "../core/memory/lessons.ts";
import { seenBy } from "../core/memory/scopes.ts";
import type { Attempt, Target } from "../core/state.ts";
import type { Services } from "./services.ts";

type Parts = Pick<Services, "memory" | "ledger">;

/** Lessons of work that never lands wait for ever, and must not slow every start. */
const targetsLookedAt = 40;

/** The stored entries in an attempt's six scopes, newest first. */
export async function recall(parts: Parts, target: Target, attempt: Attempt): Promise<Entry[]> {
  const { repositoryId } = target.place;
  await settleLessons(parts, repositoryId);
  return (await parts.memory.entries(repositoryId, seenBy(target, attempt))).reverse();
}

/** Promotes the lessons that have earned it. A reader does this, so a landing needs no second write that a crash could lose. */
export async function settleLessons({ memory, ledger }: Parts, repositoryId: number): Promise<void> {
  const stubs = await memory.stubs(repositoryId);
  const waiting = stubs.flatMap(({ id, proposed, source }) => (proposed && source ? { id, ...source } : []));
  const ids = [...new Set(waiting.map(({ target }) => target).reverse())].slice(0, targetsLookedAt);
  const targets = await Promise.all(ids.map((id) => ledger.read(id)));
  const earned = waiting.filter((lesson) =>
    targets.some((target) => target?.id === lesson.target && hasEarned(target, lesson.attempt)),
  );
  if (earned.length > 0)
    await memory.promote(
      repositoryId,
      earned.map(({ id }) => id),
    );
}

/** One line, so that no entry can pass for two, or for anything else. */
export function lineFor({ scope, source, text }: Entry): string {
  return `[${scope}, by ${source ? "an agent" : "Factory"}] ${text.replaceAll(/[\s\p{Cc}]+/gu, " ")}`;
}
