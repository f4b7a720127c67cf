import { z } from "zod";
import type { Remark, Review } from "../core/feedback.ts";
import { tasksOf } from "../core/lookup.ts";
import type { Target } from "../core/state.ts";
import { Onward, type ReviewNode, Reviews, reviewsFragment, Text, verdicts } from "./feedback-query.ts";
import { hundreds, nodes } from "./graphql.ts";
import type { IsWriter } from "./issue.ts";
import type { Octokit } from "./probot.ts";
import { Deed, type Who, whoFragment } from "./who.ts";

const mostVerdicts = 1000;
/** For one follow-up. Any more wait for the next. */
const mostReviews = 100;

const earlierQuery = `
query EarlierReviews($pull: ID!, $before: String!) {
  pull: node(id: $pull) { ... on PullRequest { reviews(last: 100, before: $before, ${verdicts}) { ...Reviews } } }
}${reviewsFragment}${whoFragment}`;

const EarlierAnswer = z.object({ pull: z.object({ reviews: Reviews }) });

const remarksQuery = `
query Remarks($ids: [ID!]!, $after: String) {
  nodes(ids: $ids) { ... on PullRequestReview { comments(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id fullDatabaseId body lastEditedAt author { ...Who } path line originalLine replyTo { fullDatabaseId } }
  } } }
}${whoFragment}`;

const RemarkNode = Text.extend({
  path: z.string(),
  /** Null once a later commit has changed the line. */
  line: z.int().nullable(),
  originalLine: z.int().nullable(),
  replyTo: Text.pick({ fullDatabaseId: true }).nullable(),
});
type RemarkNode = z.infer<typeof RemarkNode>;

const RemarksAnswer = z.object({
  nodes: z.array(z.object({ comments: z.object({ pageInfo: Onward, nodes: z.array(RemarkNode) }) })),
});

const editsQuery = `
query Edits($ids: [ID!]!) {
  nodes(ids: $ids) { ... on Comment {
    id edits: userContentEdits(first: 100) { nodes { createdAt: editedAt actor: editor { ...Who } } }
  } }
}${whoFragment}`;

const EditsAnswer = z.object({ nodes: z.array(z.object({ id: z.string(), edits: nodes(Deed) })) });

/** Writers' requests for changes that stand, and that no follow-up has taken. With none, it makes no request. */
export async function readReviews(
  octokit: Octokit,
  isWriter: IsWriter,
  { pull, latest }: { pull: string; latest: Reviews },
  known: Target | undefined,
): Promise<Review[]> {
  const taken = new Set(known ? tasksOf(known).flatMap(({ followUp }) => followUp?.answers?.reviews ?? []) : []);
  const all = await withEarlier(octokit, pull, latest, taken);
  const fresh = standing(all).filter(({ fullDatabaseId }) => !taken.has(fullDatabaseId));
  const acts = fresh.map(({ author, submittedAt }) => ({ actor: author, createdAt: submittedAt }));
  const byWriter = await areWriters(isWriter, acts);
  const reviews = fresh.filter((_, at) => byWriter[at]).slice(0, mostReviews);
  if (reviews.length === 0) return [];

  const remarks = await readRemarks(
    octokit,
    reviews.map(({ id }) => id),
  );
  const tainted = await editedByOthers(octokit, isWriter, [...reviews, ...remarks.flat()]);
  return reviews
    .map(({ id, fullDatabaseId, author, submittedAt, body }, at) => ({
      id: fullDatabaseId,
      author: author?.login ?? "",
      at: submittedAt,
      body: tainted.has(id) ? "" : body,
      remarks: (remarks[at] ?? []).filter((remark) => !tainted.has(remark.id)).map(remarkOf),
    }))
    .filter(({ body, remarks }) => body !== "" || remarks.length > 0);
}

/** Follow-ups take reviews oldest first, so nothing that matters comes before one that was taken. */
async function withEarlier(octokit: Octokit, pull: string, latest: Reviews, taken: Set<number>): Promise<ReviewNode[]> {
  let { pageInfo, nodes: all } = latest;
  while (pageInfo.hasPreviousPage && all.length < mostVerdicts && !all.some((one) => taken.has(one.fullDatabaseId))) {
    const answer = await octokit.graphql(earlierQuery, { pull, before: pageInfo.startCursor });
    const { reviews } = EarlierAnswer.parse(answer).pull;
    pageInfo = reviews.pageInfo;
    all = [...reviews.nodes, ...all];
  }
  return all.toSorted((one, other) => one.submittedAt - other.submittedAt);
}

/** An approval or a dismissal ends every earlier request of that reviewer's. */
function standing(all: ReviewNode[]): ReviewNode[] {
  const ended = new Map(
    all.flatMap(({ state, author }, at) => (state === "CHANGES_REQUESTED" ? [] : [[author?.login, at]])),
  );
  return all.filter(({ author }, at) => at > (ended.get(author?.login) ?? -1));
}

/** The newest act goes first, so that each person is asked about once. */
async function areWriters(isWriter: IsWriter, acts: Deed[]): Promise<boolean[]> {
  const ask = (who: Who, at: number): Promise<boolean> | false => who?.__typename === "User" && isWriter(who.login, at);
  const newestFirst = acts.toSorted((one, other) => other.createdAt - one.createdAt);
  const answers = new Map(newestFirst.map((act) => [act, ask(act.actor, act.createdAt)]));
  return Promise.all(acts.map((act) => answers.get(act) ?? false));
}

async function readRemarks(octokit: Octokit, ids: string[], after?: string | null): Promise<RemarkNode[][]> {
  const answer = RemarksAnswer.parse(await octokit.graphql(remarksQuery, { ids, after }));
  return Promise.all(
    answer.nodes.map(async ({ comments: { pageInfo, nodes: page } }, at) => {
      const rest = pageInfo.hasNextPage ? await readRemarks(octokit, ids.slice(at, at + 1), pageInfo.endCursor) : [];
      return [...page, ...rest.flat()];
    }),
  );
}

/** Every edit counts, since a writer's small one keeps whatever a bot wrote before it. */
async function editedByOthers(octokit: Octokit, isWriter: IsWriter, texts: Text[]): Promise<Set<string>> {
  const tainted = new Set<string>();
  for (const ids of hundreds(texts.flatMap(({ id, lastEditedAt }) => (lastEditedAt === null ? [] : [id])))) {
    for (const { id, edits } of EditsAnswer.parse(await octokit.graphql(editsQuery, { ids })).nodes) {
      if ((await areWriters(isWriter, edits)).includes(false)) tainted.add(id);
    }
  }
  return tainted;
}

function remarkOf({ fullDatabaseId, replyTo, path, line, originalLine, body }: RemarkNode): Remark {
  return { thread: replyTo?.fullDatabaseId ?? fullDatabaseId, path, line: line ?? originalLine, body };
}
