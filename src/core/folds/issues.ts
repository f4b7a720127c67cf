import type { Issue, Target } from "../state.ts";
import { amend, type Folds } from "./fold.ts";

export const unread: Issue = {
  outline: undefined,
  text: undefined,
  dispute: undefined,
  comments: [],
  lastCommentId: 0,
};

export const issueFolds = {
  "issue.outlined": (target, { issue, outline }) => change(target, issue, { outline }),

  // If it is attached again, it must be approved again.
  "issue.detached": (target, { issue }) => change(target, issue, unread),

  "blockers.read": (_, { blockers }) => ({ blockers }),

  "blocker.waived": ({ waived }, { blocker }) => ({ waived: [...waived, blocker] }),

  "issue.approved": (target, { issue, text }) => change(target, issue, { text, dispute: undefined }),

  "issue.disputed": (target, { issue, fingerprint, at, lastComment = 0 }) =>
    change(target, issue, { dispute: { fingerprint, at, lastComment, answered: false } }),

  "comments.read": (target, { issue, written, removed, lastId }) => {
    const outdated = new Set([...removed, ...written.map(({ id }) => id)]);
    const kept = (target.issues[issue] ?? unread).comments.filter(({ id }) => !outdated.has(id));
    const comments = [...kept, ...written].sort((a, b) => a.id - b.id);
    return change(target, issue, { comments, lastCommentId: lastId });
  },
} satisfies Partial<Folds>;

function change(target: Target, issue: number, fields: Partial<Issue>): Partial<Target> {
  return { issues: amend(target.issues, issue, fields, unread) };
}
