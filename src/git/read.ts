import { buffer } from "node:stream/consumers";
import type { Edit } from "../core/tampering.ts";
import { listChanges } from "./changes.ts";
import { type Git, objectId } from "./git.ts";

/** No manifest comes near this, and what matters in a lockfile that does is at its start. */
const maxTextBytes = 4 * 1024 * 1024;

/** The blob of each file at the top of a commit, by its name. */
export async function listRoot(git: Git, commit: string): Promise<Map<string, string>> {
  const entries = (await git.run(["ls-tree", "-z", objectId(commit)])).matchAll(/\d+ (\w+) (\w+)\t([^\0]+)\0/g);
  const files = [...entries].filter(([, type]) => type === "blob");
  return new Map(files.map(([, , blob = "", name = ""]) => [name, blob]));
}

export function readText(git: Git, blob: string): Promise<string> {
  return readStart(git.stream(["cat-file", "blob", objectId(blob)], ""), maxTextBytes);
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
  const changes = await listChanges(git, objectId(from), objectId(to), "--ignore-submodules");
  return changes.map(({ path, oldBlob, blob }) => ({ path, before: present(oldBlob), after: present(blob) }));
}

export function present(blob: string): string | undefined {
  return /^0+$/.test(blob) ? undefined : blob;
}
