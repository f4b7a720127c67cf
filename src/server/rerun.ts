import type { GitHub } from "../github/github.ts";
import { runningIn } from "../steps/hint.ts";
import type { Books } from "../steps/services.ts";

export interface Rerun {
  repositoryId: number;
  commit: string;
  by: string;
}

/** Someone pressed Re-run on Factory's check. No snapshot shows that, so it is put to the rules at once. */
export async function rerun(books: Books, github: GitHub, { repositoryId, commit, by }: Rerun): Promise<void> {
  for (const { id, place, branch } of await runningIn(books, repositoryId)) {
    if (branch.head !== commit) continue;
    const octokit = await github.installation(place.installationId);
    if (!(await github.permissions.isWriter(octokit, place.repository, by, Date.now()))) return;
    await books.ledger.apply(id, { type: "check.rerequest", commit });
  }
}
