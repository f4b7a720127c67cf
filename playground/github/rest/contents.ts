import { Hono } from "hono";
import { z } from "zod";
import { mayChangeWorkflows, notAccessible } from "../access/caller.ts";
import { push } from "../acts/push.ts";
import { type Entry, entriesOf, entryAt, readBlob, readCommit, resolve } from "../git/read.ts";
import { commitFiles } from "../git/write.ts";
import type { Env } from "../hub.ts";
import { commitShape } from "../shapes/commits.ts";
import type { Shape } from "../shapes/shape.ts";
import type { Repository } from "../state/records.ts";
import { found, Refusal } from "../state/refusal.ts";
import { bodyOf, type Call, repositoryOf, wantsMedia, writersAct } from "./request.ts";

const largestInlineFile = 2 ** 20;

const upload = z.object({
  message: z.string().min(1),
  content: z
    .string()
    .transform((text) => text.replaceAll("\n", ""))
    .pipe(z.base64()),
  sha: z.string().optional(),
  branch: z.string().optional(),
});

export const contentRoutes = new Hono<Env>()
  .on("GET", ["/contents", "/contents/"], (c) => read(c, ""))
  .get("/contents/:path{.+}", (c) => read(c, c.req.param("path")))
  .put("/contents/:path{.+}", async (c) => {
    const repository = repositoryOf(c, "contents");
    const { git } = repository;
    const act = writersAct(c, repository);
    const path = c.req.param("path");
    if (path.startsWith(".github/workflows/") && !mayChangeWorkflows(c.var.caller))
      throw notAccessible("workflows=write");
    const { message, content, sha: replaces, branch = repository.defaultBranch } = await bodyOf(c, upload);

    const { old, sha } = await push(act, repository, async () => {
      const old = await replaced(repository, branch, path, replaces);
      const files = { [path]: Buffer.from(content, "base64") };
      return { old, sha: await commitFiles(act, git, { branch, message, files }) };
    });
    const { commit, parents } = commitShape(act.hub, await readCommit(git, sha));
    const file = entryShape(found(await entryAt(git, sha, path)));
    return c.json({ content: file, commit: { sha, ...commit, parents } }, old ? 200 : 201);
  });

async function read(c: Call, path: string): Promise<Response> {
  const repository = repositoryOf(c, "contents");
  const { git } = repository;
  const entry = found(await entryAt(git, found(await resolve(repository, c.req.query("ref") ?? "HEAD")), path));
  if (entry.type === "tree") return c.json((await entriesOf(git, entry)).map(entryShape));
  if (entry.type === "commit") return c.json(entryShape(entry));

  const blob = await readBlob(git, entry.oid);
  if (wantsMedia(c, "raw")) return c.body(new Uint8Array(blob), 200, { "content-type": "text/plain; charset=utf-8" });
  if (entry.size > largestInlineFile) return c.json({ ...entryShape(entry), encoding: "none", content: "" });
  return c.json({ ...entryShape(entry), encoding: "base64", content: blob.toString("base64") });
}

/** To replace a file, the caller must name the version that they saw. */
async function replaced(
  repository: Repository,
  branch: string,
  path: string,
  sha?: string,
): Promise<Entry | undefined> {
  const tip = repository.git.branch(branch);
  if (!tip && branch !== repository.defaultBranch) throw new Refusal(404, `Branch ${branch} not found`);
  const old = tip ? await entryAt(repository.git, tip, path) : undefined;
  if (old && !sha) throw new Refusal(422, 'Invalid request.\n\n"sha" wasn\'t supplied.');
  if (old && old.oid !== sha) throw new Refusal(409, `${path} does not match ${sha}`);
  return old;
}

function entryShape({ name, path, oid, size, type }: Entry): Shape<"content-directory">[number] {
  const kinds: Record<string, "dir" | "submodule"> = { tree: "dir", commit: "submodule" };
  return { name, path, sha: oid, size, type: kinds[type] ?? "file" };
}
