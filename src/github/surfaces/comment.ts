import type { Surface } from "../../core/surface.ts";
import { render } from "../../text/render.ts";
import { unless } from "../errors.ts";
import { marked, markerOf } from "../markers.ts";
import { renderWithLink, type Site, type Written } from "./writer.ts";

export async function writeComment(site: Site, comment: Surface<"comment">): Promise<Written> {
  const { octokit, repository, unsure } = site;
  const body = marked(
    comment.key,
    comment.key === "status" ? renderWithLink(comment.body, site) : render(comment.body),
  );

  const id = site.id ?? (unsure ? await keepOne(site, comment) : undefined);
  // If a person deleted it, it is made again.
  if (id && (await unless([404], octokit.rest.issues.updateComment({ ...repository, comment_id: id, body })))) {
    return { id };
  }
  if (site.id && unsure) return writeComment({ ...site, id: undefined }, comment);

  const { data } = await octokit.rest.issues.createComment({ ...repository, issue_number: comment.issue, body });
  const created = Number(data.id);
  // The earlier create may have come into sight only now.
  return { id: (unsure && (await keepOne(site, comment, created))) || created };
}

/** Finds Factory's comments with this marker, and removes all but one: the given one, else the first. */
async function keepOne(
  site: Site,
  { key, issue }: Surface<"comment">,
  preferred?: number,
): Promise<number | undefined> {
  const { octokit, repository, botLogin } = site;
  const all = await octokit.paginate(octokit.rest.issues.listComments, {
    ...repository,
    issue_number: issue,
    per_page: 100,
  });
  const ids = all
    .filter(({ user, body }) => user?.login === botLogin && markerOf(body ?? "") === key)
    .map(({ id }) => Number(id));
  const kept = preferred ?? ids[0];
  for (const id of ids.filter((id) => id !== kept)) {
    await unless([404], octokit.rest.issues.deleteComment({ ...repository, comment_id: id }));
  }
  return kept;
}

export async function writeReaction(
  { octokit, repository }: Site,
  { comment, content }: Surface<"reaction">,
): Promise<Written> {
  await unless([404], octokit.rest.reactions.createForIssueComment({ ...repository, comment_id: comment, content }));
  return {};
}
