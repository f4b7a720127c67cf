import { buffer } from "node:stream/consumers";
import type { Edit } from "../core/tampering.ts";
import { listChanges } from "./changes.ts";
import { type Git, objectId } from "./git.ts";
import { deletedMode, submoduleMode } from "./tree.ts";

/** No manifest comes near this, and what matters in a lockfile that does is at its start. */
const maxTextBytes = 4 * 1024 * 1024;

/** The blob of each file at the top of a commit, by its name. */
export async function listRoot(git: Git, commit: string): Promise<Map<string, string>> {
  const entries = (await git.recall(["ls-tree", "-z", objectId(commit)])).matchAll(/\d+ (\w+) (\w+)\t([^\0]+)\0/g);
  const files = [...entries].filter(([, type]) => type === "blob");
  return new Map(files.map(([, , blob = "", name = ""]) => [name, blob]));
}

export function readText(git: Git, blob: string): Promise<string> {
  const args = ["cat-file", "blob", objectId(blob)];
  return git.answers.to(args, () => readStart(git.stream(args, ""), maxTextBytes));
}

/** All of the output, or at least this many bytes of it. */
export async function readStart(output: AsyncIterable<Uint8Array>, bytes: number): Promise<string> {
  async function* start(): AsyncIterable<Uint8Array> {
    let room = bytes;
    for await (const chunk of output) {
      if (room > 0) yield chunk;
      room -= chunk.length;
    }
  }
  return new TextDecoder().decode(await buffer(start()));
}

/** The files that differ between two commits. */
export async function listEdits(git: Git, from: string, to: string): Promise<Edit[]> {
  const changes = await listChanges(git, from, to);
  return changes
    .filter(({ mode, oldMode }) => ![mode, oldMode].every((one) => one === submoduleMode || one === deletedMode))
    .map(({ path, oldBlob, blob }) => ({ path, before: present(oldBlob), after: present(blob) }));
}

export function present(blob: string): string | undefined {
  return /^0+$/.test(blob) ? undefined : blob;
}

/** Whole, by id. An object that is not here is left out. */
export async function readBlobs(git: Git, ids: readonly string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const wanted = [...new Set(ids)].map((id) => `${id}\n`).join("");
  const all = await buffer(git.stream(["cat-file", "--batch"], wanted));
  for (let at = 0; at < all.length;) {
    const start = all.indexOf("\n", at) + 1;
    const [id = "", , size] = all.toString("latin1", at, start - 1).split(" ");
    if (size) blobs.set(id, all.subarray(start, start + Number(size)));
    at = size ? start + Number(size) + 1 : start;
  }
  return blobs;
}

export interface PlainFile {
  path: string;
  blob: string;
  bytes: number;
}

/** The regular files under these folders, so no link or submodule. Undefined if the commit is not here. */
export async function listFiles(
  git: Git,
  commit: string,
  folders: readonly string[],
): Promise<PlainFile[] | undefined> {
  const listing = await git.recall(["ls-tree", "-r", "-l", "-z", objectId(commit), "--", ...folders]).catch(() => {});
  if (listing === undefined) return undefined;
  const entries = [...listing.matchAll(/(\d+) \w+ (\w+) +(\S+)\t([^\0]+)\0/g)];
  return entries
    .filter(([, mode]) => mode?.startsWith("100"))
    .map(([, , blob = "", bytes, path = ""]) => ({ path, blob, bytes: Number(bytes) }));
}
