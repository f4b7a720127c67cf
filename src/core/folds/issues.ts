import type { Issue, Target } from "../state.ts";
import { amend, type Folds } from "./fold.ts";

export const unread: Issue = { text: undefined, dispute: undefined, comments: [], lastCommentId: 0 };

export const issueFolds = {
  "issue.approved": (target, { issue, text }) => change(target, issue, { text, dispute: undefined }),

  "issue.disputed": (target, { issue, fingerprint }) =>
    change(target, issue, { dispute: { fingerprint, answered: false } }),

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
