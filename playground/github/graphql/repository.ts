import { webUrl } from "../shapes/accounts.ts";
import { repositoryNodeId } from "../state/node-id.ts";
import { findLabel, fullName, type Issue, isPullRequest, type Repository } from "../state/records.ts";
import { actorNode, labelNode } from "./actors.ts";
import { connection, type Paging } from "./connection.ts";
import { failure, type Resolvers, unimplemented, type Viewer } from "./context.ts";
import { objectNode, refNode } from "./git-objects.ts";
import { issueNode, stateOf } from "./issue.ts";

interface Filters {
  states?: string[] | null;
  labels?: string[] | null;
  since?: string | null;
  headRefName?: string | null;
  baseRefName?: string | null;
}

interface Listing extends Paging, Filters {
  orderBy?: { field: string; direction: "ASC" | "DESC" } | null;
  filterBy?: Filters | null;
}

type Numbered = { number: number };

const sortKeys: Record<string, "createdAt" | "updatedAt"> = { CREATED_AT: "createdAt", UPDATED_AT: "updatedAt" };

export function repositoryNode(viewer: Viewer, repository: Repository): Resolvers {
  const issues = (): Issue[] => repository.issues.filter((issue) => !issue.pull);
  const pullRequests = (): Issue[] => repository.issues.filter(isPullRequest);
  return {
    __typename: "Repository",
    id: repositoryNodeId(repository),
    databaseId: repository.id,
    url: webUrl(viewer.hub, repository),
    name: repository.name,
    nameWithOwner: fullName(repository),
    owner: actorNode(repository.owner),
    isArchived: repository.archived,
    isPrivate: repository.private,
    pushedAt: repository.pushedAt,
    isEmpty: repository.git.refs.size === 0,
    defaultBranchRef: () => refNode(viewer, repository, `refs/heads/${repository.defaultBranch}`),
    ref: ({ qualifiedName }: { qualifiedName: string }) => refNode(viewer, repository, qualifiedName),
    object: ({ expression, oid }: { expression?: string; oid?: string }) =>
      objectNode(viewer, repository, expression ?? oid ?? ""),
    label: ({ name }: { name: string }) => {
      const label = findLabel(repository.labels, name);
      return label ? labelNode(label) : null;
    },
    labels: (paging: Paging) => connection(repository.labels, paging, labelNode),
    issue: ({ number }: Numbered) => one(viewer, issues(), number, "an Issue"),
    pullRequest: ({ number }: Numbered) => one(viewer, pullRequests(), number, "a PullRequest"),
    issueOrPullRequest: ({ number }: Numbered) => one(viewer, repository.issues, number, "an issue or pull request"),
    issues: (listing: Listing) => many(viewer, issues(), listing),
    pullRequests: (listing: Listing) => many(viewer, pullRequests(), listing),
  };
}

function one(viewer: Viewer, issues: Issue[], number: number, kind: string): Resolvers {
  const issue = issues.find((candidate) => candidate.number === number);
  if (!issue) throw failure("NOT_FOUND", `Could not resolve to ${kind} with the number of ${number}.`);
  return issueNode(viewer, issue);
}

function many(viewer: Viewer, issues: Issue[], listing: Listing): Resolvers {
  const { field, direction } = listing.orderBy ?? { field: "CREATED_AT", direction: "ASC" };
  const key = sortKeys[field];
  if (!key) throw unimplemented(viewer, `orderBy.field: ${field}`);
  const [unknown] = Object.entries(listing.filterBy ?? {}).filter(
    ([name, value]) => value && !["since", "labels", "states"].includes(name),
  );
  if (unknown) throw unimplemented(viewer, `filterBy.${unknown[0]}`);

  const matching = issues.filter((issue) => passes(issue, listing) && passes(issue, listing.filterBy ?? {}));
  const sign = direction === "ASC" ? 1 : -1;
  // Times are whole seconds, which leaves room below them for the number to break a tie.
  const rankOf = (issue: Issue): number => sign * (Date.parse(issue[key]) * 1000 + issue.number);
  return connection(matching, listing, (issue) => issueNode(viewer, issue), rankOf);
}

function passes(issue: Issue, { states, labels, since, headRefName, baseRefName }: Filters): boolean {
  if (states && !states.includes(stateOf(issue))) return false;
  if (labels && !labels.some((name) => findLabel(issue.labels, name))) return false;
  if (since && Date.parse(issue.updatedAt) < Date.parse(since)) return false;
  if (headRefName && headRefName !== issue.pull?.head.ref.split(":").at(-1)) return false;
  return !baseRefName || baseRefName === issue.pull?.base.ref;
}
