import { z } from "zod";
import type { Surface } from "../../core/surface.ts";
import { render } from "../../text/render.ts";
import { refusesDrafts, saysPullExists, statusOf } from "../errors.ts";
import { withSection } from "../markers.ts";
import type { Site, Written } from "./writer.ts";

/** Begins the title in place of the draft state, where a repository has no drafts. */
const inProgress = "[WIP] ";
const longestTitle = 256;

const DraftChange = z.object({ change: z.object({ pullRequest: z.object({ title: z.string() }) }) });

export async function writePullRequest(site: Site, surface: Surface<"pull-request">): Promise<Written> {
  const { octokit, repository } = site;
  const section = render(surface.body);
  const found = site.id
    ? (await octokit.rest.pulls.get({ ...repository, pull_number: site.id })).data
    : await (site.unsure ? findOwn(site, surface) : undefined);
  const pull = found ?? (await create(site, surface, withSection("", section)));

  const body = withSection(pull.body ?? "", section);
  if (body !== pull.body) await octokit.rest.pulls.update({ ...repository, pull_number: pull.number, body });
  return { id: pull.number, pullRequest: { number: pull.number, nodeId: pull.node_id } };
}

interface Pull {
  number: number;
  node_id: string;
  body: string | null;
}

async function create(site: Site, surface: Surface<"pull-request">, body: string): Promise<Pull> {
  try {
    return await open(site, surface, body);
  } catch (error) {
    // GitHub allows one open pull request for a branch, and refuses a second with this status.
    const existing = statusOf(error) === 422 ? await findOwn(site, surface) : undefined;
    if (existing) return existing;
    throw saysPullExists(error) ? new Error("GitHub does not list the pull request yet", { cause: error }) : error;
  }
}

async function open({ octokit, repository }: Site, surface: Surface<"pull-request">, body: string): Promise<Pull> {
  const { branch: head, base, title } = surface;
  const proposal = { ...repository, head, base, title, body };
  try {
    return (await octokit.rest.pulls.create({ ...proposal, draft: true })).data;
  } catch (error) {
    if (!refusesDrafts(error)) throw error;
    return (await octokit.rest.pulls.create({ ...proposal, title: titleWhen(false, title) })).data;
  }
}

/** The open one, or one that a person has closed since the run was asked for. That stops the run, and gets no heir. */
async function findOwn(site: Site, { branch }: Surface<"pull-request">): Promise<Pull | undefined> {
  const { octokit, repository, askedAt } = site;
  const { data } = await octokit.rest.pulls.list({
    ...repository,
    head: `${repository.owner}:${branch}`,
    state: "all",
  });
  return data.find(({ closed_at }) => !closed_at || Date.parse(closed_at) > askedAt);
}

export async function writeLabel(
  { octokit, repository }: Site,
  { pullRequest, name }: Surface<"label">,
): Promise<Written> {
  await octokit.rest.issues.addLabels({ ...repository, issue_number: pullRequest, labels: [name] });
  return {};
}

export async function writeReadiness(site: Site, surface: Surface<"readiness">): Promise<Written> {
  const { octokit, repository } = site;
  const { pullRequest, ready } = surface;
  const at = { ...repository, pull_number: pullRequest.number };
  let title: string;
  try {
    title = await changeDraft(site, surface);
    if (!ready) return {};
  } catch (error) {
    if (!["UNPROCESSABLE", "FORBIDDEN"].includes(`${statusOf(error)}`)) throw error;
    const { data } = await octokit.rest.pulls.get(at);
    if (data.draft || data.state !== "open") throw error;
    title = data.title;
  }
  const wanted = titleWhen(ready, title);
  if (wanted !== title) await octokit.rest.pulls.update({ ...at, title: wanted });
  return {};
}

/** Gives the pull request's title. */
async function changeDraft({ octokit }: Site, { pullRequest, ready }: Surface<"readiness">): Promise<string> {
  const mutation = ready ? "markPullRequestReadyForReview" : "convertPullRequestToDraft";
  const answer = await octokit.graphql(
    `mutation ($id: ID!) { change: ${mutation}(input: { pullRequestId: $id }) { pullRequest { title } } }`,
    { id: pullRequest.nodeId },
  );
  return DraftChange.parse(answer).change.pullRequest.title;
}

function titleWhen(ready: boolean, title: string): string {
  const plain = title.startsWith(inProgress) ? title.slice(inProgress.length) : title;
  return ready ? plain : [...(inProgress + plain)].slice(0, longestTitle).join("");
}
