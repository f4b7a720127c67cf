import { existsSync, openAsBlob } from "node:fs";
import { Fault } from "../../core/problem.ts";
import { listChanges } from "../changes.ts";
import { type Git, objectId } from "../git.ts";
import type { Remote } from "../remote.ts";
import { listTree, withIndex } from "../tree.ts";
import { follow, inBatches, mediaType } from "./batch.ts";
import { keepObject, objectPath, objectsFolder } from "./objects.ts";
import { type LargeFile, readPointers, underLfs } from "./pointer.ts";

const maxGibibytes = 5;

/** Brings the content of these files into the cache. */
export async function download(git: Git, remote: Remote, files: readonly LargeFile[]): Promise<void> {
  const gibibytes = files.reduce((sum, { size }) => sum + size, 0) / 2 ** 30;
  if (gibibytes > maxGibibytes) {
    throw new Fault("lfs_too_large", `They hold ${gibibytes.toFixed(1)} GiB, and the limit is ${maxGibibytes}.`);
  }
  const missing = files.filter((file) => !existsSync(objectPath(git, file)));
  await inBatches(remote, "download", missing, async (file, actions) => {
    const body = actions.download && (await follow(remote, actions.download)).body;
    if (!body) throw new Fault("lfs_refused", `${file.path}: The server offers no download.`);
    await keepObject(git, body, file);
  });
}

/** Gives the server the content of every pointer that a push of this commit would bring it. */
export async function upload(git: Git, remote: Remote, commit: string): Promise<void> {
  // Committing any file under LFS makes this folder.
  if (!existsSync(objectsFolder(git))) return;
  await inBatches(remote, "upload", await unpushed(git, commit), async (file, actions) => {
    if (!actions.upload) return;
    const { oid, size, path } = file;
    if (!existsSync(objectPath(git, file))) {
      throw new Fault("candidate_invalid", `${path} is an LFS pointer to content that exists nowhere.`);
    }
    const body = await openAsBlob(objectPath(git, file), { type: "application/octet-stream" });
    await (await follow(remote, actions.upload, { method: "PUT", body })).body?.cancel();
    if (!actions.verify) return;
    const headers = { accept: mediaType, "content-type": mediaType };
    const verification = { method: "POST", headers, body: JSON.stringify({ oid, size }) };
    await (await follow(remote, actions.verify, verification)).body?.cancel();
  });
}

async function unpushed(git: Git, head: string): Promise<LargeFile[]> {
  const range = [objectId(head), "--not", "--glob=refs/fetched/*"];
  const [commits, objects] = await Promise.all([
    git.run(["rev-list", "--parents", ...range]),
    git.run(["rev-list", "--objects", "--no-object-names", ...range]),
  ]);
  const fresh = new Set(objects.split("\n"));
  const files: LargeFile[][] = [];
  for (const line of commits.split("\n").filter(Boolean)) {
    const [commit = "", parent] = line.split(" ");
    const changed = parent ? await listChanges(git, parent, commit) : await listTree(git, commit);
    const brought = changed.filter(({ blob }) => fresh.has(blob));
    const pointers = await readPointers(git, brought);
    if (pointers.length > 0) files.push(await withIndex(git, commit, (env) => underLfs(git, pointers, env)));
  }
  return files.flat();
}
