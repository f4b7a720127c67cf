import { fingerprint } from "../fingerprint.ts";
import { unread } from "../folds/issues.ts";
import { planOf } from "../inquiry/plan.ts";
import type { Fact } from "../receipt.ts";
import type { IssueSeen, SubIssueSeen } from "../snapshot.ts";
import type { Issue, Target } from "../state.ts";

/** The only way that text from GitHub enters the state, and so the only way that it can reach a prompt. */
export function readIssue(target: Target, seen: IssueSeen | SubIssueSeen, lastComment: number): Fact[] {
  const { run, issues } = target;
  if (run.status !== "running") return [];
  const known = issues[seen.number] ?? unread;
  // Whoever can attach an issue to one that is not approved must not get it approved that way.
  if ("parent" in seen && !issues[seen.parent]?.text) return [];
  // GitHub's whole seconds cannot tell whether a plan came before the asking. The receipts can.
  const planned = (planOf(target, seen.number)?.endedAt ?? Infinity) <= run.startedAt;
  return [...readText(known, seen, run.askedAt, planned, lastComment), ...readComments(known, seen)];
}

function readText(
  { text: approved, dispute }: Issue,
  seen: IssueSeen | SubIssueSeen,
  askedAt: number,
  planned: boolean,
  lastComment: number,
): Fact[] {
  const { number: issue, title, body, blockers, edits } = seen;
  const approval: Fact = { type: "issue.approved", issue, text: { title, body, blockers } };
  if (title === approved?.title && body === approved.body) return dispute ? [approval] : [];

  // An edit in the very second of the asking may have come after it, unless Factory had already seen it.
  const print = fingerprint([title, body]);
  const seenBefore = dispute?.fingerprint === print;
  const answered = seenBefore && dispute.answered;
  const until = Math.max(answered ? askedAt : askedAt - 1, attachedByWriter(seen) - 1);
  const admitted = planned || answered || approved !== undefined || wasAdmitted(seen, askedAt);
  const later = edits.filter(({ at }) => at > until);
  // GitHub may show who attached an issue only after it shows the issue, so this also ends a dispute.
  if (admitted && !approved && later.length === 0) return [approval];

  const vouched = admitted && later.every(({ byWriter }) => byWriter);
  // A writer who ticks a box has not approved the rest, and a change that shows no edit is nobody's.
  const waits = dispute?.answered === false;
  if (vouched && !waits && (!approved || edits.length > 0)) return [approval];
  return seenBefore && waits ? [] : [{ type: "issue.disputed", issue, fingerprint: print, lastComment }];
}

/** When a writer attached it, and so approved its text as it stood, or 0. */
function attachedByWriter(seen: IssueSeen | SubIssueSeen): number {
  return "parent" in seen && seen.attached?.byWriter ? seen.attached.at : 0;
}

/** Whether a writer attached it, or it was there before a writer asked. */
function wasAdmitted(seen: IssueSeen | SubIssueSeen, askedAt: number): boolean {
  if (!("parent" in seen)) return true;
  return seen.attached !== undefined && (seen.attached.byWriter || seen.attached.at < askedAt);
}

function readComments(known: Issue, seen: IssueSeen | SubIssueSeen): Fact[] {
  const bodies = new Map(known.comments.map(({ id, body }) => [id, body]));
  const trusted = seen.comments.filter(({ byWriter, body }) => byWriter && body);
  const written = trusted
    .filter(({ id, body }) => bodies.get(id) !== body)
    .map(({ id, author, body }) => ({ id, author, body }));

  const oldest = seen.allComments ? 0 : (seen.comments[0]?.id ?? 0);
  const removed = [...bodies.keys()].filter((id) => id >= oldest && !trusted.some((comment) => comment.id === id));

  const lastId = Math.max(known.lastCommentId, seen.comments.findLast(({ marker }) => !marker)?.id ?? 0);
  if (written.length === 0 && removed.length === 0 && lastId === known.lastCommentId) return [];
  return [{ type: "comments.read", issue: seen.number, written, removed, lastId }];
}
