import { buffer } from "node:stream/consumers";
import type { Environment, Git } from "../git.ts";
import { type Entry, withIndex } from "../tree.ts";

/** What git holds in place of a large file. */
export interface Pointer {
  /** The content's SHA-256. */
  oid: string;
  size: number;
}

export type LargeFile = Entry & Pointer;

const version = "version https://git-lfs.github.com/spec/v1";
export const maxPointerBytes = 1024;

export function pointerText({ oid, size }: Pointer): string {
  return `${version}\noid sha256:${oid}\nsize ${size}\n`;
}

export function parsePointer(text: string): Pointer | undefined {
  const [, first, oid, size] = /^(.*)\r?\noid sha256:([0-9a-f]{64})\r?\nsize (\d{1,15})\s*$/.exec(text) ?? [];
  return first === version && oid ? { oid, size: Number(size) } : undefined;
}

/** The regular files that the `.gitattributes` in an index give to LFS. Git only reads them, and runs no filter. */
export async function underLfs<T extends Entry>(git: Git, entries: readonly T[], env: Environment): Promise<T[]> {
  const files = entries.filter(({ mode }) => mode.startsWith("100"));
  if (files.length === 0) return [];
  const input = files.map(({ path }) => `${path}\0`).join("");
  const fields = (await git.run(["check-attr", "--cached", "-z", "--stdin", "filter"], { env, input })).split("\0");
  return files.filter((_file, index) => fields[index * 3 + 2] === "lfs");
}

/** Those of the entries that are pointers. */
export async function readPointers(git: Git, entries: readonly Entry[]): Promise<LargeFile[]> {
  if (entries.length === 0) return [];
  const blobs = (list: readonly Entry[]): string => list.map(({ blob }) => `${blob}\n`).join("");
  const sizes = (await git.run(["cat-file", "--batch-check=%(objectsize)"], { input: blobs(entries) })).split("\n");
  const small = entries
    .map((entry, index) => ({ ...entry, size: Number(sizes[index]) }))
    .filter(({ size }) => size < maxPointerBytes);

  const contents = await buffer(git.stream(["cat-file", "--batch="], blobs(small)));
  let end = -1;
  return small.flatMap((entry) => {
    // Each blob has a newline on either side.
    const start = end + 2;
    end = start + entry.size;
    const pointer = parsePointer(contents.toString("latin1", start, end));
    return pointer ? { ...entry, ...pointer } : [];
  });
}

/** The large files among a commit's entries. */
export async function listLargeFiles(git: Git, commit: string, entries: readonly Entry[]): Promise<LargeFile[]> {
  if (!entries.some(({ path }) => path.endsWith(".gitattributes"))) return [];
  const named = await git.attempt(["grep", "--quiet", "filter=lfs", commit, "--", "*.gitattributes"]);
  if (named.code === 1) return [];
  return readPointers(git, await withIndex(git, commit, (env) => underLfs(git, entries, env)));
}
