import { createHmac, randomUUID } from "node:crypto";
import { Hono } from "hono";
import { canSee } from "../access/caller.ts";
import type { Env, Hub } from "../hub.ts";
import { apiUrl } from "../shapes/accounts.ts";
import type { Repository } from "../state/records.ts";
import { found, Refusal } from "../state/refusal.ts";
import { type Call, repositoryOf } from "./request.ts";

interface Upload {
  repository: Repository;
  /** As the uploader gave it, which may be wrong. */
  type: string;
  bytes: ArrayBuffer;
}

const signatureMs = 5 * 60_000;
const uploads = new WeakMap<Hub, Map<string, Upload>>();

/** On GitHub, only a browser can upload. Here a POST of the file does it, and answers with its `href`. */
export const attachmentRoutes = new Hono<Env>()
  .post("/user-attachments/assets", async (c) => {
    const { hub } = c.var;
    const repository = repositoryOf(c, "issues");
    const id = randomUUID();
    const type = c.req.header("content-type") ?? "application/octet-stream";
    const upload = { repository, type, bytes: await c.req.arrayBuffer() };
    uploads.set(hub, (uploads.get(hub) ?? new Map()).set(id, upload));
    return c.json({ href: addressOf(hub, repository, id) }, 201);
  })
  .get("/user-attachments/assets/:id", (c) => {
    const { hub, caller } = c.var;
    const id = c.req.param("id");
    const { repository, type, bytes } = found(uploads.get(hub)?.get(id));
    const expires = Number(c.req.query("expires"));
    if (expires > hub.clock.now() && c.req.query("jwt") === signatureOf(hub, id, expires)) {
      return c.body(bytes, 200, { "content-type": type });
    }
    // An App's token does not open a private upload.
    if (repository.private && (caller.kind !== "user" || !canSee(caller, repository))) {
      throw new Refusal(404, "Not Found");
    }
    return c.redirect(signedAddress(hub, repository, id));
  });

/** `body_html`, for a caller who asks for it. It holds the body's uploads, with signed addresses, and no more. */
export function renderedBody(c: Call, repository: Repository, body: string): { body_html?: string } {
  if (!/\.(html|full)\+json/.test(c.req.header("accept") ?? "")) return {};
  const { hub } = c.var;
  const ids = [...(uploads.get(hub)?.keys() ?? [])].filter((id) => body.includes(addressOf(hub, repository, id)));
  const images = ids.map((id) => `<img src="${signedAddress(hub, repository, id).replaceAll("&", "&amp;")}">`);
  return { body_html: `<p>${images.join("")}</p>` };
}

function addressOf(hub: Hub, repository: Repository, id: string): string {
  return `${apiUrl(hub, repository)}/user-attachments/assets/${id}`;
}

function signedAddress(hub: Hub, repository: Repository, id: string): string {
  const expires = hub.clock.now() + signatureMs;
  return `${addressOf(hub, repository, id)}?expires=${expires}&jwt=${signatureOf(hub, id, expires)}`;
}

function signatureOf(hub: Hub, id: string, expires: number): string {
  return createHmac("sha256", hub.app.privateKey).update(`${id}:${expires}`).digest("hex");
}
