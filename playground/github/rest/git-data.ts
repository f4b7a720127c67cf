import { randomUUID } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { Hono } from "hono";
import { z } from "zod";
import { mayChangeWorkflows, notAccessible } from "../access/caller.ts";
import type { BareRepository } from "../git/bare-repository.ts";
import { readBlob } from "../git/read.ts";
import { writeCommit, writeSigned } from "../git/signatures.ts";
import { emailOf, quoted } from "../git/write.ts";
import type { Env } from "../hub.ts";
import type { Shape } from "../shapes/shape.ts";
import { Refusal } from "../state/refusal.ts";
import { bodyOf, repositoryOf, writersAct } from "./request.ts";

const largestBlob = 40 * 2 ** 20;

const oid = z.string().regex(/^[0-9a-f]{40}$/);
const newBlob = z.object({ content: z.string(), encoding: z.enum(["utf-8", "base64"]).default("utf-8") });
const entry = z
  .object({
    path: z.string(),
    mode: z.enum(["100644", "100755", "120000", "160000"]),
    type: z.enum(["blob", "commit"]),
    sha: oid.nullish(),
    content: z.string().optional(),
  })
  .refine(({ sha, content }) => (sha === undefined) !== (content === undefined), "must have either sha or content")
  .refine(({ mode, type }) => (mode === "160000") === (type === "commit"), "has a mode that its type cannot have");
const newTree = z.object({ base_tree: oid.optional(), tree: z.array(entry).min(1) });
const identity = z.object({ name: z.string(), email: z.string() });
const newCommit = z.object({
  message: z.string(),
  tree: oid,
  parents: z.array(oid).default([]),
  author: identity.optional(),
  committer: identity.optional(),
});

export const gitDataRoutes = new Hono<Env>()
  .get("/git/blobs/:sha{[0-9a-f]+}", async (c) => {
    const { git } = repositoryOf(c, "contents");
    const sha = c.req.param("sha");
    if (!(await has(git, "blob", sha))) throw new Refusal(404, "Not Found");
    const bytes = await readBlob(git, sha);
    const blob: Shape<"blob"> = { sha, size: bytes.length, encoding: "base64", content: bytes.toString("base64") };
    return c.json(blob);
  })
  .post("/git/blobs", async (c) => {
    const repository = repositoryOf(c, "contents");
    writersAct(c, repository);
    const { content, encoding } = await bodyOf(c, newBlob);
    const bytes = Buffer.from(content, encoding);
    if (bytes.length > largestBlob) throw new Refusal(422, "Sorry, your input was too large to process.");
    return c.json({ sha: await writeBlob(repository.git, bytes) } satisfies Shape<"short-blob">, 201);
  })
  .post("/git/trees", async (c) => {
    const repository = repositoryOf(c, "contents");
    writersAct(c, repository);
    const request = await bodyOf(c, newTree);
    const hasWorkflow = request.tree.some(({ path }) => path.startsWith(".github/workflows/"));
    if (hasWorkflow && !mayChangeWorkflows(c.var.caller)) throw notAccessible("workflows=write");
    return c.json({ sha: await writeTree(repository.git, request) } satisfies Shape<"git-tree">, 201);
  })
  .post("/git/commits", async (c) => {
    const repository = repositoryOf(c, "contents");
    const { git } = repository;
    const { hub, actor } = writersAct(c, repository);
    const { message, tree, parents, author, committer } = await bodyOf(c, newCommit);
    await demand(git, "tree", tree);
    for (const parent of parents) await demand(git, "commit", parent);

    const verified = actor.type === "Bot" && !author && !committer;
    const by = author ?? { name: actor.login, email: emailOf(actor) };
    const through = verified ? { name: "GitHub", email: "noreply@github.com" } : (committer ?? by);
    const time = `${Math.floor(hub.clock.now() / 1000)} +0000`;
    const headers = [
      `tree ${tree}`,
      ...parents.map((parent) => `parent ${parent}`),
      `author ${by.name} <${by.email}> ${time}`,
      `committer ${through.name} <${through.email}> ${time}`,
    ];
    const answer: Shape<"git-commit"> = {
      sha: await (verified ? writeSigned : writeCommit)(git, headers, message),
      message,
      tree: { sha: tree },
      parents: parents.map((sha) => ({ sha })),
      verification: { verified, reason: verified ? "valid" : "unsigned" },
    };
    return c.json(answer, 201);
  });

async function has(git: BareRepository, type: string, sha: string): Promise<boolean> {
  return (await git.text(["cat-file", "-t", sha], { reject: false })) === type;
}

async function demand(git: BareRepository, type: string, sha: string): Promise<string> {
  if (await has(git, type, sha)) return sha;
  throw new Refusal(422, `${sha} is not a valid ${type}`);
}

function writeBlob(git: BareRepository, input: Uint8Array | string): Promise<string> {
  return git.text(["hash-object", "-w", "--stdin"], { input });
}

async function writeTree(git: BareRepository, { base_tree, tree }: z.infer<typeof newTree>): Promise<string> {
  const lines: string[] = [];
  for (const one of tree) lines.push(`${await indexEntry(git, one)}\t${quoted(one.path)}\n`);

  const env = { GIT_INDEX_FILE: join(git.path, `index-${randomUUID()}`) };
  try {
    if (base_tree) await git.run(["read-tree", await demand(git, "tree", base_tree)], { env });
    await git.run(["update-index", "--index-info"], { env, input: lines.join("") });
    return await git.text(["write-tree"], { env });
  } finally {
    await rm(env.GIT_INDEX_FILE, { force: true });
  }
}

async function indexEntry(git: BareRepository, { mode, type, sha, content }: z.infer<typeof entry>): Promise<string> {
  if (content !== undefined) return `${mode} ${await writeBlob(git, content)}`;
  if (!sha) return `0 ${"0".repeat(40)}`;
  return `${mode} ${type === "blob" ? await demand(git, type, sha) : sha}`;
}
