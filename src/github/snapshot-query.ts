import { z } from "zod";

const fragments = `
fragment Who on Actor { __typename login }
fragment Comments on IssueCommentConnection {
  pageInfo { hasPreviousPage startCursor }
  nodes { fullDatabaseId body createdAt lastEditedAt author { ...Who } editor { ...Who } }
}`;

export const snapshotQuery = `
query Snapshot($repository: ID!, $number: Int!, $branch: String!, $ref: String!, $settings: String!) {
  viewer { databaseId login }
  repository: node(id: $repository) { ... on Repository {
    nameWithOwner url isArchived
    defaultBranchRef { name target { oid } }
    settings: object(expression: $settings) { ... on Blob { byteSize text } }
    ref(qualifiedName: $ref) { target { oid } }
    pullRequests(headRefName: $branch, first: 100, orderBy: { field: CREATED_AT, direction: DESC }) {
      nodes { id number state isCrossRepository }
    }
    issue(number: $number) {
      id number state title body lastEditedAt editor { ...Who }
      parent { number }
      labels(first: 100) { nodes { name } }
      assignees(first: 10) { nodes { databaseId login } }
      comments(last: 100) { ...Comments }
      renames: timelineItems(last: 1, itemTypes: [RENAMED_TITLE_EVENT]) {
        nodes { ... on RenamedTitleEvent { createdAt actor { ...Who } } }
      }
      events: timelineItems(last: 100, itemTypes: [LABELED_EVENT, ASSIGNED_EVENT, CLOSED_EVENT]) { nodes {
        __typename
        ... on ClosedEvent { id createdAt actor { ...Who } }
        ... on LabeledEvent { id createdAt actor { ...Who } label { name } }
        ... on AssignedEvent { id createdAt actor { ...Who } assignee { ... on Actor { login } } }
      } }
    }
  } }
}${fragments}`;

export const earlierCommentsQuery = `
query EarlierComments($issue: ID!, $before: String!) {
  issue: node(id: $issue) { ... on Issue { comments(last: 100, before: $before) { ...Comments } } }
}${fragments}`;

function nodes<T extends z.ZodType>(node: T): z.ZodType<z.output<T>[]> {
  return z.object({ nodes: z.array(node) }).transform((connection) => connection.nodes);
}

export const Time = z.string().transform(Date.parse);

/** Null for an account that was deleted. */
export const Who = z.object({ __typename: z.string(), login: z.string() }).nullable();
export type Who = z.infer<typeof Who>;

const Comments = z.object({
  pageInfo: z.object({ hasPreviousPage: z.boolean(), startCursor: z.string().nullable() }),
  nodes: z.array(
    z.object({
      fullDatabaseId: z.coerce.number(),
      body: z.string(),
      createdAt: Time,
      lastEditedAt: Time.nullable(),
      author: Who,
      editor: Who,
    }),
  ),
});

const IssueNode = z.object({
  id: z.string(),
  number: z.int(),
  state: z.enum(["OPEN", "CLOSED"]),
  title: z.string(),
  body: z.string(),
  lastEditedAt: Time.nullable(),
  editor: Who,
  parent: z.object({ number: z.int() }).nullable(),
  labels: nodes(z.object({ name: z.string() })),
  assignees: nodes(z.object({ databaseId: z.int(), login: z.string() })),
  comments: Comments,
  renames: nodes(z.object({ createdAt: Time, actor: Who })),
  events: nodes(
    z.object({
      __typename: z.enum(["LabeledEvent", "AssignedEvent", "ClosedEvent"]),
      id: z.string(),
      createdAt: Time,
      actor: Who,
      label: z.object({ name: z.string() }).optional(),
      assignee: z.object({ login: z.string() }).nullish(),
    }),
  ),
});
export type IssueNode = z.infer<typeof IssueNode>;

const Ref = z.object({ target: z.object({ oid: z.string() }) });

export const SnapshotAnswer = z.object({
  viewer: z.object({ databaseId: z.int(), login: z.string() }),
  repository: z.object({
    nameWithOwner: z.string(),
    url: z.string(),
    isArchived: z.boolean(),
    defaultBranchRef: Ref.extend({ name: z.string() }).nullable(),
    settings: z.object({ byteSize: z.int().optional(), text: z.string().nullish() }).nullable(),
    ref: Ref.nullable(),
    pullRequests: nodes(
      z.object({
        id: z.string(),
        number: z.int(),
        state: z.enum(["OPEN", "CLOSED", "MERGED"]),
        isCrossRepository: z.boolean(),
      }),
    ),
    issue: IssueNode,
  }),
});

export const EarlierCommentsAnswer = z.object({ issue: z.object({ comments: Comments }) });
