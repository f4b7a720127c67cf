export interface Commit {
  sha: string;
  message: string;
}

/** A line that holds nothing else: `Refs #4`, `refs: #4, #5 and #6.` */
const footer = /^refs:?(?:[\s,&]|and|#\d+)+\.?$/i;
const revert = /^This reverts commit ([0-9a-f]{7,40})\b/gim;

/** The issues that have an unreverted `Refs #N` footer, each with its newest such commit. Takes commits oldest first. */
export function doneSet(commits: readonly Commit[]): Map<number, string> {
  const done = new Map<number, string>();
  const reverted = new Set<Commit>();

  // Newest first, so that a revert which was itself reverted is passed over before it can act.
  for (const commit of commits.toReversed()) {
    if (reverted.has(commit)) continue;
    const undone = revertedBy(commit, commits);
    for (const target of undone) reverted.add(target);

    // A revert often repeats the footer of what it undoes. That does not do the work again.
    const repeated = new Set(undone.flatMap(footerIssues));
    for (const issue of footerIssues(commit)) {
      if (!done.has(issue) && !repeated.has(issue)) done.set(issue, commit.sha);
    }
  }
  return done;
}

/** The attempts that these commits name. */
export function landedAttempts(commits: readonly Commit[]): string[] {
  return commits.flatMap(({ message }) => /\n[ \t\r]*\nFactory-Attempt: (\S+)/.exec(message)?.[1] ?? []);
}

function footerIssues({ message }: Commit): number[] {
  const [_subject, ...body] = message.trim().split("\n");
  const footers = body.filter((line) => footer.test(line.trim()));
  return footers.flatMap((line) => line.match(/\d+/g) ?? []).map(Number);
}

function revertedBy({ message }: Commit, commits: readonly Commit[]): Commit[] {
  const prefixes = new Set(Array.from(message.matchAll(revert), ([, prefix = ""]) => prefix.toLowerCase()));
  return [...prefixes].flatMap((prefix) => commits.filter(({ sha }) => sha.startsWith(prefix)));
}
