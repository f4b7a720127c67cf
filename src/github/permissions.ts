import { LRUCache } from "lru-cache";
import { unless } from "./errors.ts";
import type { Octokit } from "./probot.ts";
import { ownerAndRepo } from "./repository-name.ts";

/** Who is a writer, by the permission API. `author_association` says nothing about write access. */
export class Permissions {
  readonly #answers = new LRUCache<string, { actAt: number; writer: Promise<boolean> }>({ max: 10_000, ttl: 600_000 });

  /** An answer is reused only for acts as old as the one that it was fetched for, so lost access counts at once. */
  isWriter(octokit: Octokit, repository: string, login: string, actAt: number): Promise<boolean> {
    const key = `${repository}/${login}`.toLowerCase();
    const known = this.#answers.get(key);
    if (known && known.actAt >= actAt) return known.writer;

    const writer = ask(octokit, repository, login);
    this.#answers.set(key, { actAt, writer });
    writer.catch(() => this.#answers.delete(key));
    return writer;
  }
}

async function ask(octokit: Octokit, repository: string, username: string): Promise<boolean> {
  const request = octokit.rest.repos.getCollaboratorPermissionLevel({ ...ownerAndRepo(repository), username });
  const permission = (await unless([404], request))?.data.permission;
  return permission === "admin" || permission === "write";
}
