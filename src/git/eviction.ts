import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rm } from "node:fs/promises";
import { dirname } from "node:path";
import { execa } from "execa";
import { submodulesFolder } from "./store.ts";

// A store's time of last use is its folder's time of change. A use is recorded, and an eviction decided, under a brief
// lock on the cache's folder. So in whatever processes they run, either the use is seen or it finds the store gone.

export const binPrefix = "evicted-";

const spared = 75;

/** A move is atomic, so a crash leaves a whole store or none. The submodules go first, so they are never orphans. */
const moveScript = `
[ "$(date -r "$1" +%s%3N)" -le "$4" ] || exit ${spared}
[ ! -e "$2" ] || mv -- "$2" "$3" || exit
mv -- "$1" "$3"`;

export async function recordUse(store: string): Promise<void> {
  await mkdir(dirname(store), { recursive: true, mode: 0o700 });
  await execa("flock", [dirname(store), "touch", "--no-create", store]);
}

/** Removes a store with its submodules and large files, unless git holds its lock or it was used after `usedBy`. */
export async function evict(store: string, usedBy: number): Promise<boolean> {
  if (!existsSync(store)) return true;
  const cache = dirname(store);
  const bin = await mkdtemp(`${cache}/${binPrefix}`);
  const ifFree = ["flock", "--nonblock", "--conflict-exit-code", `${spared}`, `${store}/`];
  const move = ["sh", "-c", moveScript, "evict", store, submodulesFolder(store), bin, `${usedBy}`];
  const result = await execa("flock", [cache, ...ifFree, ...move], { reject: false });
  await rm(bin, { recursive: true, force: true });
  if (result.failed && result.exitCode !== spared) throw new Error(`Could not evict ${store}: ${result.stderr}`);
  return !result.failed;
}
