import { constants } from "node:fs";
import { type FileHandle, mkdir, open, unlink } from "node:fs/promises";
import { normalize } from "node:path";
import { Fault } from "../../core/problem.ts";
import { ifMissing } from "./if-missing.ts";
import type { Layout } from "./layout.ts";

// The host's only way into the folders that a computer can write. It steps from one open folder to the next and
// follows no link, so a path cannot be turned aside, even by a process that swaps its parts meanwhile.

const { O_CREAT, O_DIRECTORY, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_RDONLY, O_WRONLY } = constants;

/** What `open` says of a path that is missing, leads through a link, or ends in something that cannot be opened. */
const unreachable = new Set(["ENOENT", "ENOTDIR", "ELOOP", "ENXIO", "EISDIR", "EACCES"]);

/** What writing says when something that the computer made is in the way. */
const blocked = new Set(["ENOTDIR", "EISDIR", "EEXIST", "EACCES"]);

export async function readFile(layout: Layout, path: string, maxBytes: number): Promise<Uint8Array | undefined> {
  return withFile(layout, path, (file, size) => readRange(file, 0, Math.min(size, maxBytes)));
}

export async function writeFile(layout: Layout, path: string, content: string | Uint8Array): Promise<void> {
  try {
    await withEntry(layout, path, { makeFolders: true }, async (entry) => {
      await unlink(entry).catch(ifMissing(undefined));
      const file = await open(entry, O_WRONLY | O_CREAT | O_EXCL, 0o644);
      await file.writeFile(content).finally(() => file.close());
    });
  } catch (cause) {
    throw blocked.has(codeOf(cause)) ? new Fault("computer_path_blocked", path, { cause }) : cause;
  }
}

/** Undefined, without calling `use`, unless the path is a regular file. */
export async function withFile<T>(
  layout: Layout,
  path: string,
  use: (file: FileHandle, size: number) => Promise<T>,
): Promise<T | undefined> {
  const file = await openEntry(layout, path, O_RDONLY);
  if (!file) return undefined;
  try {
    const stats = await file.stat();
    return stats.isFile() ? await use(file, stats.size) : undefined;
  } finally {
    await file.close();
  }
}

/** Never waits, as opening a FIFO otherwise would. The caller must look at what kind of file it got. */
export async function openEntry(layout: Layout, path: string, access: number): Promise<FileHandle | undefined> {
  const flags = access | O_NOFOLLOW | O_NONBLOCK;
  try {
    return await withEntry(layout, path, { makeFolders: false }, (entry) => open(entry, flags));
  } catch (error) {
    if (unreachable.has(codeOf(error))) return undefined;
    throw error;
  }
}

export async function readRange(file: FileHandle, position: number, length: number): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, position);
  return buffer.subarray(0, bytesRead);
}

/** A path to the very file that is open, wherever it has been moved. Node has no `openat`. */
export function pathOf(file: FileHandle): string {
  return `/proc/self/fd/${file.fd}`;
}

async function withEntry<T>(
  layout: Layout,
  path: string,
  { makeFolders }: { makeFolders: boolean },
  use: (entry: string) => Promise<T>,
): Promise<T> {
  const { root, steps } = locate(layout, normalize(path));
  let folder = await open(root, O_DIRECTORY);
  try {
    for (const step of steps.slice(0, -1)) {
      const parent = folder;
      const next = `${pathOf(parent)}/${step}`;
      if (makeFolders) await makeFolder(next);
      folder = await open(next, O_DIRECTORY | O_NOFOLLOW);
      await parent.close();
    }
    return await use(`${pathOf(folder)}/${steps.at(-1)}`);
  } finally {
    await folder.close();
  }
}

function locate(layout: Layout, path: string): { root: string; steps: string[] } {
  for (const [place, root] of Object.entries(layout.writable)) {
    if (path.startsWith(`${place}/`)) return { root, steps: path.slice(place.length + 1).split("/") };
  }
  const choices = Object.keys(layout.writable).join(", ");
  throw new RangeError(`${path} is not one of the computer's own files: give an absolute path under ${choices}.`);
}

async function makeFolder(path: string): Promise<void> {
  try {
    await mkdir(path);
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  }
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? "";
}
