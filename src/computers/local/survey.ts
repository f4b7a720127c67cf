import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { lstat, readdir, rename, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { readAttemptId } from "../../core/attempt-id.ts";
import { limits } from "../../core/limits.ts";
import { Fault } from "../../core/problem.ts";
import type { Workspace } from "../computer.ts";
import { removeFolder, removeTree } from "./folder.ts";
import { ifMissing } from "./if-missing.ts";
import { type Layout, layoutAt } from "./layout.ts";
import { type Owner, readManifest } from "./manifest.ts";
import { isAlive } from "./sandbox-id.ts";
import type { Sandboxes } from "./sandboxes.ts";

interface Ground {
  folder: string;
  owner: Owner | undefined;
  sandboxes: Sandboxes;
}

export async function survey(ground: Ground): Promise<Workspace[]> {
  const names = await readdir(ground.folder).catch(ifMissing([]));
  const found = await Promise.all(names.map((name) => examine(ground, layoutAt(join(ground.folder, name)))));
  return found.filter((workspace) => workspace !== undefined);
}

/** Frees a name for a new computer. What is not ours is moved aside, and kept. */
export async function vacate(ground: Ground, layout: Layout): Promise<void> {
  const workspace = await examine(ground, layout);
  if (workspace?.doubt) return rename(layout.root, `${layout.root}.${randomUUID().slice(0, 8)}`);
  await removeFolder(layout, () => ground.sandboxes.halt(layout));
}

/** The only copy of some work is never removed to make room, so at the bound it is new attempts that give way. */
export async function demandRoom(folder: string, name: string): Promise<void> {
  const repository = readAttemptId(name)?.repositoryId;
  if (!repository) return;
  const stranded = (await readdir(folder).catch(ifMissing([]))).filter(
    (other) => readAttemptId(other)?.repositoryId === repository && existsSync(layoutAt(join(folder, other)).stranded),
  );
  if (stranded.length >= limits.computersKeptPerRepository) throw new Fault("too_many_kept");
}

async function examine({ owner, sandboxes }: Ground, layout: Layout): Promise<Workspace | undefined> {
  const entry = await lstat(layout.root).catch(ifMissing(undefined));
  if (!entry) return undefined;
  const name = basename(layout.root);
  const stranger = { name, running: false, strand: async () => {}, remove: () => removeTree(layout.root) };
  if (!entry.isDirectory()) return { ...stranger, doubt: entry.isSymbolicLink() ? "link" : "unmarked" };

  const [manifest, ids] = await Promise.all([readManifest(layout), readdir(layout.sandboxes).catch(() => [])]);
  const seen = { ...stranger, running: ids.some(isAlive), borrows: manifest?.objects };
  // A crash just before the manifest came, or just after it went, leaves an empty folder.
  if (!manifest) return (await isEmpty(layout.root)) ? seen : { ...seen, doubt: "unmarked" };
  if (manifest.name !== name || !isDeepStrictEqual(manifest.owner, owner)) return { ...seen, doubt: "foreign" };
  return {
    ...seen,
    // With no spec it is half made or half removed, and holds nobody's work.
    commit: existsSync(layout.spec) ? manifest.commit : undefined,
    strand: () => writeFile(layout.stranded, ""),
    remove: () => removeFolder(layout, () => sandboxes.halt(layout)),
  };
}

function isEmpty(folder: string): Promise<boolean> {
  return readdir(folder).then(
    (names) => names.length === 0,
    (error: NodeJS.ErrnoException) => error.code === "ENOENT",
  );
}
