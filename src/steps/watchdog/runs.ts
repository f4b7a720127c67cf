import type { Target } from "../../core/state.ts";
import { lookAgain } from "../hint.ts";
import type { Books } from "../services.ts";

/** A repository's running targets. Those that have stopped leave the index here, so no later sweep reads them. */
export async function runsIn(books: Books, repositoryId: number): Promise<Target[]> {
  const running: Target[] = [];
  for (const id of await books.watches.watchers(`${repositoryId}`)) {
    // A target whose receipts cannot be read is its own jobs' to report, and must not blind the sweep to the rest.
    const target = await books.ledger.read(id).catch(() => null);
    if (target?.run.status === "running") running.push(target);
    else if (target !== null) await unwatch(books, id);
  }
  return running;
}

async function unwatch(books: Books, id: string): Promise<void> {
  await books.watches.renew(id, [], Date.now());
  // If it has just been started again, a snapshot puts it back.
  const target = await books.ledger.read(id);
  if (target?.run.status === "running") await lookAgain(books, [target]);
}
