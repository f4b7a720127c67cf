import { z } from "zod";
import type { Place } from "../core/address.ts";
import { type BlockerState, type IssueState, type Ref, refTo } from "../core/blockers.ts";
import { askWithGaps, hundreds } from "./graphql.ts";
import type { Octokit } from "./probot.ts";
import { ownerAndRepo } from "./repository-name.ts";
import type { Link } from "./snapshot-query.ts";

/** The target's repository, from which other issues are named. */
export type Home = Pick<Place, "repositoryId" | "repository" | "url"> & { isPrivate: boolean };

interface Blocker {
  ref: Ref;
  state: BlockerState;
  number: number;
  /** Undefined if the App cannot see the repository. */
  repositoryId: number | undefined;
}

/** Anyone can write a long list into an issue. Those past this many count as unknown. */
const mostLookedUp = 300;

const hiddenOwner = "private";

const largestNumber = 2 ** 31 - 1;

const Issue = z.object({ state: z.enum(["OPEN", "CLOSED"]), stateReason: z.string().nullable() });
const pullStates = { OPEN: "open", MERGED: "completed", CLOSED: "not planned" } as const;
const State = z.union([
  Issue.transform(stateOf),
  z.object({ pullState: z.enum(["OPEN", "MERGED", "CLOSED"]) }).transform(({ pullState }) => pullStates[pullState]),
]);
const Answer = z.record(z.string(), z.object({ databaseId: z.int(), issueOrPullRequest: State.nullable() }).nullable());

export function stateOf({ state, stateReason }: z.infer<typeof Issue>): IssueState {
  if (state === "OPEN") return "open";
  // An issue that was closed before GitHub kept reasons has none.
  return stateReason === "COMPLETED" || stateReason === null ? "completed" : "not planned";
}

/** GitHub hides a private link from the public, so Factory's comments must not name its repository either. */
export function refOf(home: Home, { number, repository }: Link): Ref {
  if (repository.databaseId === home.repositoryId) return refTo(number);
  const hidden = repository.isPrivate && !home.isPrivate;
  return `${hidden ? `${hiddenOwner}/${repository.databaseId}` : repository.nameWithOwner.toLowerCase()}#${number}`;
}

/** A native link comes with its state. One that is only named is looked up, and nothing but its state is read. */
export async function readOutsideBlockers(
  octokit: Octokit,
  home: Home,
  { links, named, inside }: { links: Link[]; named: Ref[]; inside: number[] },
): Promise<Blocker[]> {
  const linked = links.map((link) => ({
    ref: refOf(home, link),
    state: stateOf(link),
    number: link.number,
    repositoryId: link.repository.databaseId,
  }));
  const own = new Set(inside.map(refTo));
  const wanted = [...new Set(named)].filter((ref) => !own.has(ref) && !linked.some((link) => link.ref === ref));
  const found = await readNamed(octokit, home.repository, wanted);
  return [...linked.filter(({ ref }) => !own.has(ref)), ...found].sort((a, b) => (a.ref < b.ref ? -1 : 1));
}

/** `home` is the repository that a bare `#4` is in, as `owner/name`. */
export async function readNamed(octokit: Octokit, home: string, refs: Ref[]): Promise<Blocker[]> {
  const possible = refs.filter((ref) => numberIn(ref) <= largestNumber).slice(0, mostLookedUp);
  return (await Promise.all(hundreds(possible).map((lot) => lookUp(octokit, home, lot)))).flat();
}

/** Whether a blocker is in a repository that is not among these, given as `owner/name` in lower case. */
export function isBeyond(repositories: Set<string>, ref: Ref): boolean {
  const [repository = ""] = ref.split("#");
  return repository !== "" && !repository.startsWith(`${hiddenOwner}/`) && !repositories.has(repository);
}

async function lookUp(octokit: Octokit, home: string, refs: Ref[]): Promise<Blocker[]> {
  const parameters = refs.map((_, at) => `$owner${at}: String!, $name${at}: String!, $number${at}: Int!`);
  const fields = refs.map(
    (_, at) => `at${at}: repository(owner: $owner${at}, name: $name${at}) {
      databaseId issueOrPullRequest(number: $number${at}) { ...State }
    }`,
  );
  const query = `query Blockers(${parameters.join(", ")}) { ${fields.join("\n")} }
    fragment State on IssueOrPullRequest { ... on Issue { state stateReason } ... on PullRequest { pullState: state } }`;
  const variables = refs.flatMap((ref, at) => {
    const { owner, repo } = ownerAndRepo(ref.split("#")[0] || home);
    return Object.entries({ [`owner${at}`]: owner, [`name${at}`]: repo, [`number${at}`]: numberIn(ref) });
  });

  const answer = Answer.parse(await askWithGaps(octokit, query, Object.fromEntries(variables)));
  return refs.map((ref, at) => {
    const { databaseId, issueOrPullRequest: found } = answer[`at${at}`] ?? {};
    return { ref, state: found ?? "unknown", number: numberIn(ref), repositoryId: databaseId };
  });
}

function numberIn(ref: Ref): number {
  return Number(ref.split("#")[1]);
}
