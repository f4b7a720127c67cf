import { z } from "zod";
import { nodes } from "./graphql.ts";
import { Time, Who, whoFragment } from "./who.ts";

/** A review that only comments changes no verdict. */
export const verdicts = "states: [CHANGES_REQUESTED, APPROVED, DISMISSED]";

export const reviewsFragment = `
fragment Reviews on PullRequestReviewConnection {
  pageInfo { hasPreviousPage startCursor }
  nodes { id fullDatabaseId state body submittedAt lastEditedAt author { ...Who } }
}`;

export const contextsFragment = `
fragment Contexts on StatusCheckRollupContextConnection {
  pageInfo { hasNextPage endCursor }
  nodes {
    __typename
    ... on CheckRun { databaseId name conclusion checkSuite { app { slug } workflowRun { event workflow { name } } } }
    ... on StatusContext { context state description targetUrl }
  }
}`;

const headField = `
headRef { target { oid ... on Commit { statusCheckRollup { contexts(first: 100) { ...Contexts } } } } }`;

/** Verdicts only, which add nothing to a snapshot's price. Inline comments and output are read when they matter. */
export const feedbackFragments = `
fragment Feedback on PullRequest { number reviews(last: 100, ${verdicts}) { ...Reviews } ${headField} }
${reviewsFragment}${contextsFragment}`;

export const feedbackQuery = `
query Feedback($pull: ID!) { pull: node(id: $pull) { ...Feedback } }${feedbackFragments}${whoFragment}`;

/** An installation that has yet to grant the right to read statuses or actions still gets the rest. */
export const hiddenResult = /\.statusCheckRollup\b/;

export const Text = z.object({
  id: z.string(),
  fullDatabaseId: z.coerce.number(),
  body: z.string(),
  lastEditedAt: Time.nullable(),
  author: Who,
});
export type Text = z.infer<typeof Text>;

const ReviewNode = Text.extend({ state: z.string(), submittedAt: Time });
export type ReviewNode = z.infer<typeof ReviewNode>;

export const Reviews = z.object({
  pageInfo: z.object({ hasPreviousPage: z.boolean(), startCursor: z.string().nullable() }),
  nodes: z.array(ReviewNode),
});
export type Reviews = z.infer<typeof Reviews>;

export const Onward = z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullable() });

const Context = z.discriminatedUnion("__typename", [
  z.object({
    __typename: z.literal("CheckRun"),
    databaseId: z.int(),
    name: z.string(),
    conclusion: z.string().nullable(),
    checkSuite: z.object({
      app: z.object({ slug: z.string() }).nullable(),
      workflowRun: z.object({ event: z.string(), workflow: z.object({ name: z.string() }) }).nullable(),
    }),
  }),
  z.object({
    __typename: z.literal("StatusContext"),
    context: z.string(),
    state: z.string(),
    description: z.string().nullable(),
    targetUrl: z.string().nullable(),
  }),
]);
export type Context = z.infer<typeof Context>;

export const CommitNode = z.object({
  oid: z.string(),
  statusCheckRollup: z
    .object({ contexts: z.object({ pageInfo: Onward, nodes: z.array(Context.nullable()) }) })
    .nullable(),
});
export type CommitNode = z.infer<typeof CommitNode>;

const Head = z.object({ target: CommitNode }).nullable();

export const FeedbackNode = z.object({ number: z.int(), reviews: Reviews, headRef: Head });
export type FeedbackNode = z.infer<typeof FeedbackNode>;

export const pullsQuery = `
query Pulls($ids: [ID!]!) {
  viewer { login }
  nodes(ids: $ids) { ... on PullRequest {
    state baseRefName viewerDidAuthor reviews(last: 1, ${verdicts}) { nodes { submittedAt } } ${headField}
  } }
}${contextsFragment}`;

export const PullsAnswer = z.object({
  viewer: z.object({ login: z.string() }),
  nodes: z.array(
    z
      .object({
        state: z.string(),
        baseRefName: z.string(),
        viewerDidAuthor: z.boolean(),
        reviews: nodes(z.object({ submittedAt: Time })),
        headRef: Head,
      })
      .nullable(),
  ),
});
