import type { Surface } from "../../core/surface.ts";
import { outwaitLag } from "../lag.ts";
import { renderWithLink, type Site, type Written } from "./writer.ts";

export async function writeCheck(site: Site, check: Surface<"check">): Promise<Written> {
  const { octokit, repository } = site;
  const { name, head, conclusion, title, key } = check;
  const output = { title, summary: renderWithLink(check.summary, site) };
  const fields = { ...repository, name, conclusion, output, details_url: site.page };

  const id = site.id ?? (await seek(site, check));
  const { data } = await (id
    ? octokit.rest.checks.update({ ...fields, check_run_id: id })
    : octokit.rest.checks.create({ ...fields, head_sha: head, external_id: key }));
  return { id: Number(data.id) };
}

async function seek(site: Site, check: Surface<"check">): Promise<number | undefined> {
  if (!site.unsure) return site.inherited ? find(site, check) : undefined;
  // A check run cannot be deleted, so one miss is not enough to make another.
  return (await find(site, check)) ?? outwaitLag().then(() => find(site, check));
}

async function find({ octokit, repository }: Site, { name, head, key }: Surface<"check">): Promise<number | undefined> {
  const { data } = await octokit.rest.checks.listForRef({ ...repository, ref: head, check_name: name });
  const run = data.check_runs.find(({ external_id }) => external_id === key);
  return run && Number(run.id);
}
