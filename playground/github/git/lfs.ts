import { createHash, createHmac } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, rename, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { type Context, Hono } from "hono";
import { z } from "zod";
import type { Env, Hub } from "../hub.ts";
import { fullName, type Repository } from "../state/records.ts";
import { found, Refusal } from "../state/refusal.ts";
import { admitToGit } from "./admit.ts";

const mediaType = "application/vnd.git-lfs+json";

const LfsObject = z.object({ oid: z.string().regex(/^[0-9a-f]{64}$/), size: z.int().min(0) });
type LfsObject = z.infer<typeof LfsObject>;

const Batch = z.object({ operation: z.enum(["download", "upload"]), objects: z.array(LfsObject).min(1) });

/** The batch API, and the storage that it sends clients to. That takes only the ticket of one action, and no token. */
export const lfsRoutes = new Hono<Env>()
  .post("/:owner/:repo/info/lfs/objects/batch", async (c) => {
    const { operation, objects } = await lfsBody(c, Batch);
    const { repository } = await admitToGit(c, operation === "upload");
    if (objects.length > 100) throw new Refusal(413, "More than 100 objects specified.");
    const answers = objects.map((object) => ({ ...object, ...answer(c.var.hub, repository, operation, object) }));
    return c.json({ objects: answers }, 200, { "content-type": mediaType });
  })
  .get("/:owner/:repo/storage/:oid", async (c) => c.body(await readFile(redeem(c, "download"))))
  .put("/:owner/:repo/storage/:oid", async (c) => {
    const path = redeem(c, "upload");
    if (!c.req.header("content-length")) throw new Refusal(411, "You must provide the Content-Length HTTP header.");
    const content = Buffer.from(await c.req.arrayBuffer());
    const hash = createHash("sha256").update(content).digest("hex");
    if (hash !== c.req.param("oid")) throw new Refusal(400, "The content does not match its hash.");
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.unverified`, content);
    return c.body(null, 200);
  })
  .post("/:owner/:repo/storage/:oid", async (c) => {
    const path = redeem(c, "verify");
    const { size } = await lfsBody(c, LfsObject);
    const uploaded = found(await stat(`${path}.unverified`).catch(() => undefined));
    if (uploaded.size !== size) throw new Refusal(422, "The object has another size.");
    await rename(`${path}.unverified`, path);
    return c.body(null, 200);
  });

export function lfsObjectPath({ git }: Repository, oid: string): string {
  return join(git.path, "lfs", oid);
}

function answer(hub: Hub, repository: Repository, operation: string, { oid }: LfsObject): object {
  const path = `/${fullName(repository)}.git/storage/${oid}`;
  const action = (name: string): object => ({
    [name]: { href: `${hub.web}${path}`, header: { Authorization: ticket(hub, name, path) }, expires_in: 3600 },
  });
  const held = existsSync(lfsObjectPath(repository, oid));
  if (operation === "upload") return held ? {} : { actions: { ...action("upload"), ...action("verify") } };
  if (held) return { actions: action("download") };
  return { error: { code: 404, message: "Object does not exist on the server" } };
}

function ticket({ app }: Hub, action: string, path: string): string {
  return `RemoteAuth ${createHmac("sha256", app.privateKey).update(`${action} ${path}`).digest("hex")}`;
}

/** The file that the request's ticket is good for. */
function redeem(c: Context<Env>, action: string): string {
  const { hub } = c.var;
  if (c.req.header("authorization") !== ticket(hub, action, c.req.path)) throw new Refusal(403, "Access denied.");
  const repository = hub.store.repository(`${c.req.param("owner")}/${c.req.param("repo")?.slice(0, -".git".length)}`);
  return lfsObjectPath(found(repository), c.req.param("oid") ?? "");
}

async function lfsBody<T>(c: Context<Env>, shape: z.ZodType<T>): Promise<T> {
  const typed = ["accept", "content-type"].every((name) => c.req.header(name)?.startsWith(mediaType));
  if (!typed) throw new Refusal(406, `Accept and Content-Type must be ${mediaType}.`);
  const { data } = shape.safeParse(await c.req.json().catch(() => undefined));
  if (!data) throw new Refusal(422, "Validation error");
  return data;
}
