import type { Act, AnyIssueSeen, IssueSeen, SubIssueSeen } from "../core/snapshot.ts";
import { readBlockers } from "../text/blockers.ts";
import { withoutCommand } from "../text/command.ts";
import { type Home, refOf, stateOf } from "./blockers.ts";
import { markerOf } from "./markers.ts";
import type { IssueNode, TargetNode } from "./snapshot-query.ts";
import type { SubIssueNode } from "./sub-issues.ts";
import type { Deed, Who } from "./who.ts";

/** Whether this person is a writer, by an answer no older than the given time. */
export type IsWriter = (login: string, actAt: number) => Promise<boolean>;

/** What it takes to turn GitHub's issues into Factory's, in which every act says whether a writer did it. */
interface Vetting {
  home: Home;
  botLogin: string;
  writers: Set<string>;
}

const eventKinds = { LabeledEvent: "labelled", AssignedEvent: "assigned", ClosedEvent: "closed" } as const;

export function vetTarget(vetting: Vetting, issue: TargetNode): IssueSeen {
  return {
    ...vetIssue(vetting, issue),
    hasParent: issue.parent !== null,
    events: issue.events.map((event) => ({
      ...actOf(vetting, event),
      id: event.id,
      kind: eventKinds[event.__typename],
      subject: event.label?.name ?? event.assignee?.login ?? "",
      actor: event.actor?.databaseId ? { id: event.actor.databaseId, login: event.actor.login } : undefined,
    })),
  };
}

export function vetSubIssue(vetting: Vetting, issue: SubIssueNode): SubIssueSeen {
  const [attachment] = issue.attachments;
  return { ...vetIssue(vetting, issue), parent: issue.parent, attached: attachment && actOf(vetting, attachment) };
}

/** Asks once about each person, as of the last thing that they did on any of these issues. */
export async function findWriters(
  target: TargetNode,
  subIssues: IssueNode[],
  isWriter: IsWriter,
): Promise<Set<string>> {
  const lastActs = new Map<string, number>();
  function note(who: Who, at: number | null): void {
    if (who?.__typename === "User") lastActs.set(who.login, Math.max(lastActs.get(who.login) ?? 0, at ?? 0));
  }

  for (const { actor, createdAt } of target.events) note(actor, createdAt);
  for (const issue of [target, ...subIssues]) {
    note(issue.author, 0);
    for (const { actor, createdAt } of [...editsOf(issue), ...issue.attachments]) note(actor, createdAt);
    for (const { login } of issue.assignees) note({ __typename: "User", login }, target.events.at(-1)?.createdAt ?? 0);
    for (const comment of issue.comments.nodes) {
      note(comment.author, comment.createdAt);
      note(comment.editor, comment.lastEditedAt);
    }
  }

  const answers = await Promise.all(
    [...lastActs].map(async ([login, at]) => ((await isWriter(login, at)) ? [login] : [])),
  );
  return new Set(answers.flat());
}

function vetIssue(vetting: Vetting, issue: IssueNode): AnyIssueSeen {
  const { home, botLogin, writers } = vetting;
  // GraphQL names a bot without the suffix that its account has everywhere else.
  const isOurs = (who: Who): boolean => who?.__typename === "Bot" && `${who.login}[bot]` === botLogin;
  return {
    number: issue.number,
    state: stateOf(issue),
    author: issue.author?.__typename === "User" ? issue.author.login : undefined,
    byWriter: isWriter(vetting, issue.author) || isOurs(issue.author),
    title: issue.title,
    body: issue.body,
    blockers: readBlockers(issue.body, home.url),
    linked: issue.blockedBy.map((link) => refOf(home, link)).toReversed(),
    elsewhere: issue.children
      .filter(({ state, repository }) => state === "OPEN" && repository.databaseId !== home.repositoryId)
      .map((link) => refOf(home, link)),
    edits: editsOf(issue).map((edit) => actOf(vetting, edit)),
    labels: issue.labels.map(({ name }) => name),
    assignees: issue.assignees.map(({ databaseId, login }) => ({ id: databaseId, login, writer: writers.has(login) })),
    comments: issue.comments.nodes.map(({ fullDatabaseId, body, author, editor, lastEditedAt }) => ({
      id: fullDatabaseId,
      author: author?.login ?? "ghost",
      body: isWriter(vetting, author) ? withoutCommand(body) : "",
      byWriter: isWriter(vetting, author) && (lastEditedAt === null || isWriter(vetting, editor)),
      marker: isOurs(author) ? markerOf(body) : undefined,
    })),
    allComments: !issue.comments.pageInfo.hasPreviousPage,
  };
}

/** All of them, since a writer's small edit keeps whatever an outsider wrote before it. */
function editsOf({ renames, versions, createdAt, lastEditedAt, editor }: IssueNode): Deed[] {
  if (lastEditedAt === null) return renames;
  const history = versions?.filter((version) => version.createdAt > createdAt) ?? [];
  return [...renames, ...history, { createdAt: lastEditedAt, actor: editor }];
}

function actOf(vetting: Vetting, { createdAt, actor }: Deed): Act {
  return { at: createdAt, byWriter: isWriter(vetting, actor) };
}

function isWriter({ writers }: Vetting, who: Who): boolean {
  return who?.__typename === "User" && writers.has(who.login);
}
