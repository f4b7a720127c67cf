import { existsSync } from "node:fs";
import { readdir, rm, stat } from "node:fs/promises";
import { join, resolve } from "node:path";
import { binPrefix, evict, recordUse } from "./eviction.ts";
import type { Environment, Git } from "./git.ts";
import type { Remote } from "./remote.ts";
import { Repository } from "./repository.ts";
import { originFile, Store } from "./store.ts";

interface CacheOptions {
  /** All that git gets of the host's environment: `PATH`, and what proxies and certificates need. */
  env?: Environment;
  /** How many repositories `trim` leaves. */
  most?: number;
}

/** What `trim` must leave, however long ago it was used. */
interface Needed {
  ids: readonly number[];
  /** The folders of objects that computers borrow. */
  objects: readonly string[];
}

/** A repository counts as in use for this long after each use, which is longer than any git command may take. */
const inUseMs = 20 * 60_000;
/** Recording a use starts a process, so uses this close together count as one. */
const recordEveryMs = 60_000;

/** One bare repository on the host for each repository that Factory works on. */
export class RepositoryCache {
  readonly #folder: string;
  readonly #env: Environment;
  readonly #most: number;
  readonly #stores = new Map<number, Store>();

  constructor(folder: string, { env = {}, most = Number.POSITIVE_INFINITY }: CacheOptions = {}) {
    this.#folder = resolve(folder);
    this.#env = env;
    this.#most = most;
  }

  repository(remote: Remote): Repository {
    return new Repository(this.#store(remote.id), remote);
  }

  /** The ids of the repositories that are on disk. */
  async ids(): Promise<number[]> {
    const names = (await this.#folders()).filter((name) => /^\d+\.git$/.test(name));
    return names.map((name) => Number.parseInt(name, 10)).sort((a, b) => a - b);
  }

  /** For reading what is already here. */
  git(repositoryId: number): Promise<Git> {
    return this.#store(repositoryId).open();
  }

  /** Evicts the least recently used down to the bound, as far as they are not in use. Gives their ids. */
  async trim(needed: Needed): Promise<number[]> {
    const ids = await this.ids();
    const excess = ids.length - this.#most;
    if (excess <= 0) return [];
    const usedBy = Date.now() - inUseMs;
    const spare = ids.filter(
      (id) => !needed.ids.includes(id) && !needed.objects.includes(join(this.#path(id), "objects")),
    );
    const uses = await Promise.all(spare.map(async (id) => ({ id, at: (await stat(this.#path(id))).mtimeMs })));

    const evicted: number[] = [];
    for (const { id } of uses.filter(({ at }) => at <= usedBy).sort((a, b) => a.at - b.at)) {
      if (evicted.length < excess && (await evict(this.#path(id), usedBy))) evicted.push(id);
    }
    return evicted;
  }

  /** Removes what a crash left of clones and of evictions. Gives the ids of the clones. */
  async removeInterrupted(): Promise<number[]> {
    const bins = (await this.#folders()).filter((name) => name.startsWith(binPrefix));
    for (const bin of bins) await rm(join(this.#folder, bin), { recursive: true, force: true });

    const removed: number[] = [];
    for (const id of await this.ids()) {
      const now = Date.now();
      if (!existsSync(join(this.#path(id), originFile)) && (await evict(this.#path(id), now))) removed.push(id);
    }
    return removed;
  }

  async #folders(): Promise<string[]> {
    const entries = existsSync(this.#folder) ? await readdir(this.#folder, { withFileTypes: true }) : [];
    return entries.filter((entry) => entry.isDirectory()).map(({ name }) => name);
  }

  #path(id: number): string {
    return join(this.#folder, `${id}.git`);
  }

  #store(id: number): Store {
    const path = this.#path(id);
    return this.#stores.getOrInsertComputed(id, () => new Store(path, this.#env, recorderOf(path)));
  }
}

function recorderOf(store: string): () => Promise<void> {
  let last: { at: number; recorded: Promise<void> } | undefined;
  return () => {
    if (last && Date.now() - last.at < recordEveryMs) return last.recorded;
    const recorded = recordUse(store).catch((error: unknown) => {
      last = undefined;
      throw error;
    });
    last = { at: Date.now(), recorded };
    return recorded;
  };
}
