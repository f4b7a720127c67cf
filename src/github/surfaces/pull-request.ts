import type { Surface } from "../../core/surface.ts";
import { render } from "../../text/render.ts";
import { statusOf } from "../errors.ts";
import { withSection } from "../markers.ts";
import type { Site, Written } from "./writer.ts";

export async function writePullRequest(site: Site, surface: Surface<"pull-request">): Promise<Written> {
  const { octokit, repository } = site;
  const section = render(surface.body);
  const found = site.id
    ? (await octokit.rest.pulls.get({ ...repository, pull_number: site.id })).data
    : await (site.unsure ? findOpen(site, surface) : undefined);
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
  const { branch: head, base, title } = surface;
  try {
    return (await site.octokit.rest.pulls.create({ ...site.repository, head, base, title, body, draft: true })).data;
  } catch (error) {
    // GitHub allows one open pull request for a branch, and refuses a second with this status.
    const existing = statusOf(error) === 422 ? await findOpen(site, surface) : undefined;
    if (!existing) throw error;
    return existing;
  }
}

async function findOpen({ octokit, repository }: Site, { branch }: Surface<"pull-request">): Promise<Pull | undefined> {
  const { data } = await octokit.rest.pulls.list({
    ...repository,
    head: `${repository.owner}:${branch}`,
    state: "open",
  });
  return data[0];
}

export async function writeLabel(
  { octokit, repository }: Site,
  { pullRequest, name }: Surface<"label">,
): Promise<Written> {
  await octokit.rest.issues.addLabels({ ...repository, issue_number: pullRequest, labels: [name] });
  return {};
}

export async function writeReadiness(
  { octokit }: Site,
  { pullRequest, ready }: Surface<"readiness">,
): Promise<Written> {
  const mutation = ready ? "markPullRequestReadyForReview" : "convertPullRequestToDraft";
  await octokit.graphql(
    `mutation ($id: ID!) { ${mutation}(input: { pullRequestId: $id }) { pullRequest { isDraft } } }`,
    {
      id: pullRequest.nodeId,
    },
  );
  return {};
}
