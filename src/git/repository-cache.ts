import { resolve } from "node:path";
import type { Environment, Git } from "./git.ts";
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
    return new Repository(this.#store(remote.id), remote);
  }

  /** The ids of the repositories that it holds. */
  async ids(): Promise<number[]> {
    return [...this.#stores.keys()];
  }

  /** For reading what is already here. */
  git(repositoryId: number): Promise<Git> {
    return this.#store(repositoryId).open();
  }

  #store(id: number): Store {
    const store = this.#stores.get(id) ?? new Store(resolve(this.#folder, `${id}.git`), this.#env);
    this.#stores.set(id, store);
    return store;
  }
}
