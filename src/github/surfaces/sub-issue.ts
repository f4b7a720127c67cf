import type { Surface } from "../../core/surface.ts";
import { defuseProse } from "../../text/defuse.ts";
import { withoutInvisible } from "../../text/invisible.ts";
import { cut } from "../../text/quote.ts";
import { render } from "../../text/render.ts";
import { withoutBlockers } from "../../text/without-blockers.ts";
import { statusOf } from "../errors.ts";
import { marked, markerOf } from "../markers.ts";
import type { Site, Written } from "./writer.ts";

interface Issue {
  id: number | bigint;
  number: number;
}

/** GitHub's clock is not ours. */
const skewMs = 5 * 60_000;
const longestTitle = 256;

export async function writeSubIssue(site: Site, surface: Surface<"sub-issue">): Promise<Written> {
  const issue = site.id ? await readIssue(site, site.id) : await createOnce(site, surface);
  // It is attached last, so that no snapshot shows it without its blockers.
  for (const blocker of surface.blockedBy) await block(site, issue, await readIssue(site, blocker));
  await attach(site, surface.parent, issue);
  return { id: issue.number };
}

export async function writeLink(site: Site, { parent, issue }: Surface<"link">): Promise<Written> {
  await attach(site, parent, await readIssue(site, issue));
  return { id: issue };
}

async function createOnce(site: Site, surface: Surface<"sub-issue">): Promise<Issue> {
  const { octokit, repository, unsure } = site;
  const found = unsure && (await keepOne(site, surface));
  if (found) return found;

  const { key, label, blockedBy } = surface;
  const title = cut(defuseProse(withoutInvisible(surface.title).replaceAll(/\s+/g, " ").trim()), longestTitle);
  // A sub-issue that declares nothing would wait for its older siblings.
  const free = blockedBy.length === 0 ? [render({ template: "no-blockers", values: {} })] : [];
  const body = marked(key, [withoutBlockers(render(surface.body)), ...free].join("\n\n"));
  const { data } = await octokit.rest.issues.create({ ...repository, title, body, labels: [label] });
  // The earlier create may have come into sight only now.
  return (unsure && (await keepOne(site, surface, data))) || data;
}

/** Finds Factory's issues with this marker, and retires all but the first. */
async function keepOne(site: Site, surface: Surface<"sub-issue">, created?: Issue): Promise<Issue | undefined> {
  const { octokit, repository, botLogin } = site;
  const since = new Date(surface.since - skewMs).toISOString();
  const all = await octokit.paginate(octokit.rest.issues.listForRepo, {
    ...repository,
    state: "all",
    since,
    per_page: 100,
  });
  const listed = all.filter(
    ({ id, user, body }) => id !== created?.id && user?.login === botLogin && markerOf(body ?? "") === surface.key,
  );
  const [kept, ...duplicates] = [...listed, ...(created ? [created] : [])].sort((a, b) => a.number - b.number);
  if (!kept) return undefined;
  for (const duplicate of duplicates) await retire(site, surface.parent, duplicate, kept);
  return kept;
}

/** An App cannot delete an issue. The marker goes last, so that a retry still finds one that is half retired. */
async function retire(site: Site, parent: number, duplicate: Issue, kept: Issue): Promise<void> {
  const { octokit, repository } = site;
  if (await isUnder(site, parent, duplicate)) {
    await octokit.rest.issues.removeSubIssue({
      ...repository,
      issue_number: parent,
      sub_issue_id: Number(duplicate.id),
    });
  }
  await octokit.rest.issues.update({
    ...repository,
    issue_number: duplicate.number,
    state: "closed",
    state_reason: "not_planned",
    labels: [],
    body: render({ template: "duplicate", values: { kept: kept.number } }),
  });
}

function attach(site: Site, parent: number, issue: Issue): Promise<void> {
  const { octokit, repository } = site;
  const request = octokit.rest.issues.addSubIssue({
    ...repository,
    issue_number: parent,
    sub_issue_id: Number(issue.id),
  });
  return link(request, () => isUnder(site, parent, issue));
}

function block({ octokit, repository }: Site, issue: Issue, blocker: Issue): Promise<void> {
  const blocked = { ...repository, issue_number: issue.number };
  return link(octokit.rest.issues.addBlockedByDependency({ ...blocked, issue_id: Number(blocker.id) }), async () => {
    const { data } = await octokit.rest.issues.listDependenciesBlockedBy({ ...blocked, per_page: 100 });
    return data.some(({ id }) => id === blocker.id);
  });
}

/** GitHub refuses a link that exists just as it refuses one that it forbids, so only a look tells which it was. */
async function link(request: Promise<unknown>, exists: () => Promise<boolean>): Promise<void> {
  try {
    await request;
  } catch (error) {
    if (statusOf(error) !== 422 || !(await exists())) throw error;
  }
}

async function isUnder({ octokit, repository }: Site, parent: number, issue: Issue): Promise<boolean> {
  const request = octokit.rest.issues.listSubIssues({ ...repository, issue_number: parent, per_page: 100 });
  return (await request).data.some(({ id }) => id === issue.id);
}

async function readIssue({ octokit, repository }: Site, number: number): Promise<Issue> {
  return (await octokit.rest.issues.get({ ...repository, issue_number: number })).data;
}
