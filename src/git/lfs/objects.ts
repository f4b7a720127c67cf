import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, statSync } from "node:fs";
import { mkdir, readFile, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { largeObjectsFolder } from "../../core/checkout.ts";
import type { Git } from "../git.ts";
import { candidateLimits } from "../limits.ts";
import type { Entry } from "../tree.ts";
import { maxPointerBytes, type Pointer, parsePointer, pointerText, readPointers } from "./pointer.ts";

/** It lies among git's objects, so a computer that borrows those has these too. */
export function objectsFolder(git: Git): string {
  return join(git.folder, "objects", largeObjectsFolder);
}

export function objectPath(git: Git, { oid }: Pointer): string {
  return join(objectsFolder(git), oid);
}

/** What a blob stands for: the content, if it is a pointer to some that a candidate could have brought. */
export async function contentBehind(git: Git, blob: Buffer): Promise<Buffer> {
  const pointer = blob.length < maxPointerBytes ? parsePointer(blob.toString("latin1")) : undefined;
  const size = pointer && statSync(objectPath(git, pointer), { throwIfNoEntry: false })?.size;
  return pointer && size && size <= candidateLimits.expandedBytes ? readFile(objectPath(git, pointer)) : blob;
}

/** Stores content under its hash, whole or not at all. Throws if it is not what was expected. */
export async function keepObject(git: Git, content: AsyncIterable<Uint8Array>, expected?: Pointer): Promise<Pointer> {
  const hash = createHash("sha256");
  let size = 0;
  async function* measured(): AsyncIterable<Uint8Array> {
    for await (const chunk of content) {
      size += chunk.length;
      if (expected && size > expected.size)
        throw new Error(`LFS object ${expected.oid} is longer than its pointer says`);
      hash.update(chunk);
      yield chunk;
    }
  }

  await mkdir(objectsFolder(git), { recursive: true });
  const partial = join(git.folder, `partial-${randomUUID()}`);
  try {
    await pipeline(measured(), createWriteStream(partial));
    const pointer = { oid: hash.digest("hex"), size };
    if (expected && pointer.oid !== expected.oid) throw new Error(`LFS object ${expected.oid} has another hash`);
    await rename(partial, objectPath(git, pointer));
    return pointer;
  } finally {
    await rm(partial, { force: true });
  }
}

const emptyBlob = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/** Stores the content of each file, and gives the entry of its pointer. An empty file is its own pointer. */
export async function toPointers(git: Git, files: readonly Entry[]): Promise<Entry[]> {
  if (files.length === 0) return [];
  await mkdir(objectsFolder(git), { recursive: true });
  const pointers = new Set([emptyBlob, ...(await readPointers(git, files)).map(({ blob }) => blob)]);
  const entries: Entry[] = [];
  for (const file of files.filter(({ blob }) => !pointers.has(blob))) {
    const input = pointerText(await keepObject(git, git.stream(["cat-file", "blob", file.blob], "")));
    entries.push({ ...file, blob: await git.run(["hash-object", "-w", "--stdin"], { input }) });
  }
  return entries;
}
