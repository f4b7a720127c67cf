import { type Address, targetId } from "../core/address.ts";
import type { Target } from "../core/state.ts";
import { lookAgain, runningIn } from "./hint.ts";
import type { Books } from "./services.ts";

interface Verdict {
  pullRequest: number;
  author: string;
  state: string;
}

interface Result {
  commit: string;
  name: string;
  failed: boolean;
}

/** A review is worth a look if it asks for changes, or may withdraw a request. In a flood, the sweep finds the rest. */
export async function hintReview(books: Books, address: Address, verdict: Verdict): Promise<void> {
  const target = await books.ledger.read(targetId(address));
  if (target?.run.status !== "running" || target.pullRequest?.number !== verdict.pullRequest) return;
  const withdraws = verdict.state !== "commented" && target.reviews.some(({ author }) => author === verdict.author);
  if (verdict.state !== "changes_requested" && !withdraws) return;
  if (await books.watches.mayHeed(target.id)) await lookAgain(books, [target]);
}

/** A check run or a status is worth a look only where it may differ from what a run has on record. */
export async function hintResult(books: Books, repository: Omit<Address, "number">, result: Result): Promise<void> {
  const running = await runningIn(books, repository.repositoryId);
  await lookAgain(
    books,
    running.filter((target) => isNews(target, result)),
  );
}

/** A webhook names a job without its workflow, so it may be about any of several checks, or a new one. */
function isNews({ ci, branch, base, pushed }: Target, { commit, name, failed }: Result): boolean {
  const known = ci?.failures.filter((failure) => failure.name === name || failure.name.endsWith(` / ${name}`)) ?? [];
  if (commit === branch.head || commit === pushed.at(-1)) return failed || (ci?.head === commit && known.length > 0);
  return (commit === base?.head || commit === branch.fork) && known.some(({ onBase }) => onBase !== failed);
}
