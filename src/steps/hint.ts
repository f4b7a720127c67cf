import { type Address, addressOf, targetId } from "../core/address.ts";
import { hasLabel } from "../core/labels.ts";
import type { Target } from "../core/state.ts";
import type { Glimpse } from "../github/glimpse.ts";
import type { Sighting } from "../github/sighting.ts";
import { mayHoldCommand } from "../text/command.ts";
import { possibleParents } from "../text/possible-parents.ts";
import type { Books } from "./services.ts";

/**
 * News that an issue may have changed, from a webhook or a sweep. Asks for a fresh look at it if it is a target or may
 * become one, and at each run that it is a sub-issue, a blocker or a stray of.
 */
export async function hint(books: Books, address: Address, glimpse?: Glimpse): Promise<void> {
  const { ledger, queues, watches } = books;
  const id = targetId(address);
  if ((await ledger.knows(id)) || (await mayTrigger(books, address, glimpse))) {
    await queues.add({ kind: "reconcile", address });
  }
  await lookAgain(books, await stillRunning(books, await watches.stir(id)));
  if (glimpse?.open && !glimpse.hasParent) await hintParent(books, address, glimpse);
}

/** As `hint`, and spares the sweep the same news. That is noted last, so that a crash in between loses nothing. */
export async function hintIssue(books: Books, address: Address, issue: Sighting): Promise<void> {
  await hint(books, address, issue);
  await books.watches.hear(targetId(address), issue);
}

/**
 * No run watches a stray that is new. Whether it is one is left to the snapshot, so that no webhook waits for a parser.
 * Anyone can write one, so only so many get a look of their own.
 */
async function hintParent(books: Books, { repositoryId }: Address, { body, url }: Glimpse): Promise<void> {
  const named = new Set(possibleParents(body, url).map((number) => targetId({ repositoryId, number })));
  if (named.size === 0) return;
  const ids = (await books.watches.watchers(`${repositoryId}`)).filter((id) => named.has(id));
  for (const target of await stillRunning(books, ids)) {
    if (await books.watches.mayHeed(target.id)) await lookAgain(books, [target]);
  }
}

/** A push matters to the runs that build on the branch. The default branch holds the settings of them all. */
export async function hintPush(
  books: Books,
  repository: Omit<Address, "number">,
  { branch, isDefault }: { branch: string; isDefault: boolean },
): Promise<void> {
  if (isDefault) await books.repositories.doubtIntake(repository);
  const running = await stillRunning(books, await books.watches.stir(`${repository.repositoryId}`));
  await lookAgain(
    books,
    running.filter(({ base }) => isDefault || base?.branch === branch),
  );
}

/** A repository has a new name or owner, or was archived. With a new owner comes a new installation. */
export async function hintRepository(books: Books, repository: Omit<Address, "number">): Promise<void> {
  for (const { place } of await runningIn(books, repository.repositoryId)) {
    await books.queues.add({ kind: "reconcile", address: { ...repository, number: place.number } });
  }
}

/** Has a new comment read, if it may hold a command. Bots give none. */
export async function hintComment(
  { queues, watches }: Books,
  address: Address,
  { nodeId, body, byBot }: { nodeId: string; body: string; byBot: boolean },
): Promise<void> {
  if (byBot) return;
  if (mayHoldCommand(body)) await queues.add({ kind: "command", address, commentNodeId: nodeId });
  await watches.hearComment(nodeId);
}

export async function runningIn(books: Books, repositoryId: number): Promise<Target[]> {
  return stillRunning(books, await books.watches.watchers(`${repositoryId}`));
}

export async function lookAgain({ queues }: Books, targets: Target[]): Promise<void> {
  for (const { place } of targets) {
    await queues.add({ kind: "reconcile", address: addressOf(place) });
  }
}

/** A run that a command stopped has had no snapshot since, so it is still in the index. */
async function stillRunning({ ledger }: Books, ids: string[]): Promise<Target[]> {
  const targets = await Promise.all(ids.map((id) => ledger.read(id)));
  return targets.filter((target): target is Target => target?.run.status === "running");
}

/** While the settings are in doubt, any label may be the one. The snapshot that follows ends the doubt. */
export async function mayTrigger(
  { repositories }: Books,
  address: Address,
  glimpse: Glimpse | undefined,
): Promise<boolean> {
  if (!glimpse?.open || glimpse.hasParent || glimpse.labels.length === 0 || glimpse.assignees > 1) return false;
  const { intake, version } = await repositories.intake(address);
  if (version === undefined) return true;
  return hasLabel(glimpse.labels, intake.labels.agent) && (glimpse.assignees === 1 || intake.implementUnassigned);
}
