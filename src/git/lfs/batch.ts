import { z } from "zod";
import { Fault } from "../../core/problem.ts";
import { authorization, type Remote } from "../remote.ts";
import type { LargeFile } from "./pointer.ts";

export const mediaType = "application/vnd.git-lfs+json";

const objectsPerBatch = 100;
const transfersAtOnce = 8;
const timeLimitMs = 10 * 60_000;

const Action = z.object({ href: z.url(), header: z.record(z.string(), z.string()).nullish() });
type Action = z.infer<typeof Action>;

const Actions = z.object({ download: Action, upload: Action, verify: Action }).partial();
type Actions = z.infer<typeof Actions>;

const Answer = z.object({
  objects: z.array(
    z.object({ oid: z.string(), actions: Actions.nullish(), error: z.object({ message: z.string() }).nullish() }),
  ),
});

/** Asks the repository's own server what to do with each object, and has `transfer` do it. */
export async function inBatches(
  remote: Remote,
  operation: "download" | "upload",
  files: readonly LargeFile[],
  transfer: (file: LargeFile, actions: Actions) => Promise<void>,
): Promise<void> {
  const distinct = [...new Map(files.map((file) => [file.oid, file])).values()];
  while (distinct.length > 0) {
    const batch = distinct.splice(0, objectsPerBatch);
    const { objects } = await ask(remote, operation, batch);
    async function work(): Promise<void> {
      for (let file = batch.pop(); file; file = batch.pop()) {
        const { oid, path } = file;
        const answer = objects.find((object) => object.oid === oid);
        if (!answer) throw new Error(`The LFS server said nothing of ${oid}`);
        if (answer.error) throw new Fault("lfs_refused", `${path}: ${answer.error.message}`);
        await transfer(file, answer.actions ?? {});
      }
    }
    const workers = Array.from({ length: transfersAtOnce }, work);
    await Promise.all(workers).finally(() => Promise.allSettled(workers));
  }
}

/** An action may lead to another host, so it gets its own headers and never the token. */
export async function follow(remote: Remote, { href, header }: Action, request: RequestInit = {}): Promise<Response> {
  const { protocol, origin } = new URL(href);
  if (protocol !== "https:" && origin !== new URL(remote.url).origin) {
    throw new Fault("lfs_refused", `It sent Factory to ${origin}, which is not HTTPS.`);
  }
  const headers = new Headers(request.headers);
  for (const [name, value] of Object.entries(header ?? {})) headers.set(name, value);
  const response = await fetch(href, { ...request, headers, signal: AbortSignal.timeout(timeLimitMs) });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Error(`An LFS transfer with ${origin} failed (${response.status})`);
}

async function ask(remote: Remote, operation: string, files: readonly LargeFile[]): Promise<z.infer<typeof Answer>> {
  const objects = files.map(({ oid, size }) => ({ oid, size }));
  const response = await fetch(`${remote.url}/info/lfs/objects/batch`, {
    method: "POST",
    headers: { accept: mediaType, "content-type": mediaType, authorization: await authorization(remote) },
    body: JSON.stringify({ operation, transfers: ["basic"], objects }),
    signal: AbortSignal.timeout(timeLimitMs),
  });
  if (response.ok) return Answer.parse(await response.json());

  const words = `${response.status}: ${(await response.text()).slice(0, 1000)}`;
  // The last two are a full store and a spent bandwidth quota.
  if ([403, 404, 410, 413, 422, 507, 509].includes(response.status)) throw new Fault("lfs_refused", words);
  throw new Error(`The LFS server answered ${words}`);
}
