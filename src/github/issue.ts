import type { Act, IssueSeen } from "../core/snapshot.ts";
import { readBlockers } from "../text/blockers.ts";
import { withoutCommand } from "../text/command.ts";
import { markerOf } from "./markers.ts";
import type { IssueNode, Who } from "./snapshot-query.ts";

/** Whether this person is a writer, by an answer no older than the given time. */
type IsWriter = (login: string, actAt: number) => Promise<boolean>;

const eventKinds = { LabeledEvent: "labelled", AssignedEvent: "assigned", ClosedEvent: "closed" } as const;

/** Turns GitHub's issue into Factory's, in which every act says whether a writer did it. */
export async function vetIssue(issue: IssueNode, botLogin: string, isWriter: IsWriter): Promise<IssueSeen> {
  const writers = await findWriters(issue, isWriter);
  const byWriter = (who: Who): boolean => who?.__typename === "User" && writers.has(who.login);
  // GraphQL names a bot without the suffix that its account has everywhere else.
  const isOurs = (who: Who): boolean => who?.__typename === "Bot" && `${who.login}[bot]` === botLogin;

  const edits: Act[] = issue.renames.map(({ createdAt, actor }) => ({ at: createdAt, byWriter: byWriter(actor) }));
  if (issue.lastEditedAt !== null) edits.push({ at: issue.lastEditedAt, byWriter: byWriter(issue.editor) });

  return {
    number: issue.number,
    state: issue.state === "OPEN" ? "open" : "completed",
    author: undefined,
    blockers: readBlockers(issue.body, ""),
    linked: [],
    elsewhere: [],
    hasParent: issue.parent !== null,
    title: issue.title,
    body: issue.body,
    edits,
    labels: issue.labels.map(({ name }) => name),
    assignees: issue.assignees.map(({ databaseId, login }) => ({ id: databaseId, login, writer: writers.has(login) })),
    events: issue.events.map(({ __typename, id, createdAt, actor, label, assignee }) => ({
      id,
      at: createdAt,
      byWriter: byWriter(actor),
      kind: eventKinds[__typename],
      subject: label?.name ?? assignee?.login ?? "",
    })),
    comments: issue.comments.nodes.map(({ fullDatabaseId, body, author, editor, lastEditedAt }) => ({
      id: fullDatabaseId,
      author: author?.login ?? "ghost",
      body: byWriter(author) ? withoutCommand(body) : "",
      byWriter: byWriter(author) && (lastEditedAt === null || byWriter(editor)),
      marker: isOurs(author) ? markerOf(body) : undefined,
    })),
    allComments: !issue.comments.pageInfo.hasPreviousPage,
  };
}

/** Asks once about each person, as of the last thing that they did. */
async function findWriters(issue: IssueNode, isWriter: IsWriter): Promise<Set<string>> {
  const lastActs = new Map<string, number>();
  function note(who: Who, at: number | null): void {
    if (who?.__typename === "User") lastActs.set(who.login, Math.max(lastActs.get(who.login) ?? 0, at ?? 0));
  }

  note(issue.editor, issue.lastEditedAt);
  for (const { actor, createdAt } of [...issue.events, ...issue.renames]) note(actor, createdAt);
  for (const { login } of issue.assignees) note({ __typename: "User", login }, issue.events.at(-1)?.createdAt ?? null);
  for (const comment of issue.comments.nodes) {
    note(comment.author, comment.createdAt);
    note(comment.editor, comment.lastEditedAt);
  }

  const answers = await Promise.all(
    [...lastActs].map(async ([login, at]) => ((await isWriter(login, at)) ? [login] : [])),
  );
  return new Set(answers.flat());
}
