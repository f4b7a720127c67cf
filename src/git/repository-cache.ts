import { resolve } from "node:path";
import type { Environment } from "./git.ts";
import type { Remote } from "./remote.ts";
import { Repository } from "./repository.ts";
import { Store } from "./store.ts";

export interface CacheOptions {
  /** All that git gets of the host's environment: `PATH`, and what proxies and certificates need. */
  env?: Environment;
}

/** One bare repository on the host for each repository that Factory works on. */
export class RepositoryCache {
  readonly #folder: string;
  readonly #env: Environment;
  readonly #stores = new Map<number, Store>();

  constructor(folder: string, { env = {} }: CacheOptions = {}) {
    this.#folder = folder;
    this.#env = env;
  }

  repository(remote: Remote): Repository {
    const store = this.#stores.get(remote.id) ?? new Store(resolve(this.#folder, `${remote.id}.git`), this.#env);
    this.#stores.set(remote.id, store);
    return new Repository(store, remote);
  }
}
