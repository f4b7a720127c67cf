import { z } from "zod";
import { FeedbackNode, feedbackFragments } from "./feedback-query.ts";
import { nodes } from "./graphql.ts";
import { PullRequests, pullRequestsField } from "./pull-requests.ts";
import { SettingsNode, settingsFields } from "./settings.ts";
import { Deed, Time, Who, whoFragment } from "./who.ts";

export type { Who };

/** GitHub charges for the sub-issues that a query has room for, present or not. Room for these costs two points. */
const subIssuesAtFirst = 28;

const commentFragments = `${whoFragment}
fragment Comments on IssueCommentConnection {
  pageInfo { hasPreviousPage startCursor }
  nodes { fullDatabaseId body createdAt lastEditedAt author { ...Who } editor { ...Who } }
}`;

const issueFragments = `
fragment Link on Issue { id number state stateReason repository { databaseId nameWithOwner isPrivate } }
fragment Whole on Issue {
  id number state stateReason title body createdAt lastEditedAt author { ...Who } editor { ...Who }
  labels(first: 100) { nodes { name } }
  assignees(first: 10) { nodes { databaseId login } }
  comments(last: 100) { ...Comments }
  blockedBy(first: 50) { nodes { ...Link } }
  children: subIssues(first: 100) { nodes { ...Link } }
  versions: userContentEdits(first: 100) { nodes { createdAt: editedAt actor: editor { ...Who } } }
  renames: timelineItems(last: 100, itemTypes: [RENAMED_TITLE_EVENT]) {
    nodes { ... on RenamedTitleEvent { createdAt actor { ...Who } } }
  }
  attachments: timelineItems(last: 1, itemTypes: [PARENT_ISSUE_ADDED_EVENT]) {
    nodes { ... on ParentIssueAddedEvent { createdAt actor { ...Who } } }
  }
}${commentFragments}`;

/** With the number of a pull request, it asks for the feedback on that too. */
export function snapshotQuery(pull: number | undefined): string {
  return `
query Snapshot($repository: ID!, $number: Int!, $branch: String!, $ref: String!, $base: String!, $hasBase: Boolean!) {
  viewer { databaseId login }
  repository: node(id: $repository) { ... on Repository {
    nameWithOwner url isArchived isPrivate
    defaultBranchRef { name target { oid } }
    ${settingsFields}
    base: ref(qualifiedName: $base) @include(if: $hasBase) { target { oid } }
    ref(qualifiedName: $ref) { target { oid } }
    ${pullRequestsField}
    ${pull ? `feedback: pullRequest(number: ${pull}) { ...Feedback }` : ""}
    issue(number: $number) {
      ...Whole
      parent { number }
      subIssues(first: ${subIssuesAtFirst}) { nodes { ...Whole } }
      mentions: timelineItems(last: 100, itemTypes: [CROSS_REFERENCED_EVENT]) { nodes { ... on CrossReferencedEvent {
        isCrossRepository source { ... on Issue { number state body author { ...Who } parent { number } } }
      } } }
      events: timelineItems(last: 100, itemTypes: [LABELED_EVENT, ASSIGNED_EVENT, CLOSED_EVENT]) { nodes {
        __typename
        ... on ClosedEvent { id createdAt actor { ...Who } }
        ... on LabeledEvent { id createdAt actor { ...Who } label { name } }
        ... on AssignedEvent { id createdAt actor { ...Who } assignee { ... on Actor { login } } }
      } }
    }
  } }
}${issueFragments}${pull ? feedbackFragments : ""}`;
}

export const issuesQuery = `
query Issues($ids: [ID!]!) { nodes(ids: $ids) { ...Whole } }${issueFragments}`;

export const earlierCommentsQuery = `
query EarlierComments($issue: ID!, $before: String!) {
  issue: node(id: $issue) { ... on Issue { comments(last: 100, before: $before) { ...Comments } } }
}${commentFragments}`;

export const Comment = z.object({
  fullDatabaseId: z.coerce.number(),
  body: z.string(),
  createdAt: Time,
  lastEditedAt: Time.nullable(),
  author: Who,
  editor: Who,
});

const Comments = z.object({
  pageInfo: z.object({ hasPreviousPage: z.boolean(), startCursor: z.string().nullable() }),
  nodes: z.array(Comment),
});

const Stub = z.object({
  id: z.string(),
  number: z.int(),
  state: z.enum(["OPEN", "CLOSED"]),
  stateReason: z.string().nullable(),
});

const Link = Stub.extend({
  repository: z.object({ databaseId: z.int(), nameWithOwner: z.string(), isPrivate: z.boolean() }),
});
export type Link = z.infer<typeof Link>;

/** Stands for a linked issue that GitHub lists as null, since the App may not see it. */
export const hiddenLink: Link = {
  id: "",
  number: 0,
  state: "OPEN",
  stateReason: null,
  repository: { databaseId: 0, nameWithOwner: "private/0", isPrivate: true },
};

const Links = nodes(Link.nullable().transform((link) => link ?? hiddenLink));

const IssueNode = Stub.extend({
  title: z.string(),
  body: z.string(),
  createdAt: Time,
  lastEditedAt: Time.nullable(),
  author: Who,
  editor: Who,
  labels: nodes(z.object({ name: z.string() })),
  assignees: nodes(z.object({ databaseId: z.int(), login: z.string() })),
  comments: Comments,
  blockedBy: Links,
  children: Links,
  /** The body's history, newest first. Once it has been edited, that includes the original. */
  versions: nodes(Deed).nullable(),
  renames: nodes(Deed),
  attachments: nodes(Deed),
});
export type IssueNode = z.infer<typeof IssueNode>;

/** Null for what is no issue of this repository, or is hidden from the App. */
const Mention = z
  .object({
    isCrossRepository: z.literal(false),
    source: z.object({
      number: z.int(),
      state: Stub.shape.state,
      body: z.string(),
      author: Who,
      parent: z.object({ number: z.int() }).nullable(),
    }),
  })
  .nullable()
  .catch(null);

const TargetNode = IssueNode.extend({
  mentions: nodes(Mention).transform((mentions) => mentions.flatMap((mention) => mention?.source ?? [])),
  parent: z.object({ number: z.int() }).nullable(),
  subIssues: nodes(IssueNode.nullable()).transform((issues) => issues.filter((issue) => issue !== null)),
  events: nodes(
    Deed.extend({
      __typename: z.enum(["LabeledEvent", "AssignedEvent", "ClosedEvent"]),
      id: z.string(),
      label: z.object({ name: z.string() }).optional(),
      assignee: z.object({ login: z.string() }).nullish(),
    }),
  ),
});
export type TargetNode = z.infer<typeof TargetNode>;

export const GitRef = z.object({ target: z.object({ oid: z.string() }) });

const RepositoryNode = SettingsNode.extend({
  nameWithOwner: z.string(),
  url: z.string(),
  isArchived: z.boolean(),
  isPrivate: z.boolean(),
  defaultBranchRef: GitRef.extend({ name: z.string() }).nullable(),
  base: GitRef.nullish(),
  ref: GitRef.nullable(),
  pullRequests: PullRequests,
  feedback: FeedbackNode.nullish(),
  issue: TargetNode,
});
export type RepositoryNode = z.infer<typeof RepositoryNode>;

export const SnapshotAnswer = z.object({
  viewer: z.object({ databaseId: z.int(), login: z.string() }),
  repository: RepositoryNode,
});

export const IssuesAnswer = z.object({ nodes: z.array(IssueNode.nullable()) });

export const EarlierCommentsAnswer = z.object({ issue: z.object({ comments: Comments }) });
