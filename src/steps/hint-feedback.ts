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

/** A check run or a status is worth a look only where it differs from what a run has on record. */
export async function hintResult(books: Books, repository: Omit<Address, "number">, result: Result): Promise<void> {
  const running = await runningIn(books, repository.repositoryId);
  await lookAgain(
    books,
    running.filter((target) => isNews(target, result)),
  );
}

function isNews({ ci, branch, base, pushed }: Target, { commit, name, failed }: Result): boolean {
  const known = ci?.failures.find((failure) => failure.name === name);
  if (commit === branch.head || commit === pushed.at(-1))
    return failed !== (ci?.head === commit && known !== undefined);
  return (commit === base?.head || commit === branch.fork) && known !== undefined && known.onBase !== failed;
}
