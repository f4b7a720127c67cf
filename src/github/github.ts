import { LRUCache } from "lru-cache";
import type { Probot } from "probot";
import type { Address } from "../core/address.ts";
import { Fault } from "../core/problem.ts";
import type { Budget } from "./budget.ts";
import { statusOf } from "./errors.ts";
import { Permissions } from "./permissions.ts";
import type { Octokit } from "./probot.ts";

/** Tokens last an hour, so one that is handed out has at least half of that left. */
const gitTokenReuseMs = 30 * 60_000;

/** The App's access to GitHub. */
export class GitHub {
  readonly permissions = new Permissions();
  readonly #probot: Probot;
  readonly budget: Budget;
  readonly #clients = new LRUCache<number, Octokit>({ max: 1000, fetchMethod: (id) => this.#connect(id) });
  readonly #gitTokens = new LRUCache<string, string, Address>({
    max: 1000,
    ttl: gitTokenReuseMs,
    fetchMethod: (_key, _stale, { context }) => this.#mintGitToken(context),
  });

  constructor(probot: Probot, budget: Budget) {
    this.#probot = probot;
    this.budget = budget;
  }

  app(): Promise<Octokit> {
    return this.#probot.auth();
  }

  /** A client whose requests draw on the installation's budget. */
  installation(id: number): Promise<Octokit> {
    return this.#clients.forceFetch(id);
  }

  /** The login of the App's own account. Asking also proves the credentials. */
  async botLogin(): Promise<string> {
    try {
      const { data } = await (await this.app()).rest.apps.getAuthenticated();
      return `${data?.slug}[bot]`;
    } catch (cause) {
      const refused = statusOf(cause) === 401 || statusOf(cause) === 404;
      throw new Fault(refused ? "app_refused" : "github_unreachable", String(cause), { cause });
    }
  }

  /** A token that can fetch from and push to this one repository. */
  gitToken(address: Address): Promise<string> {
    return this.#gitTokens.forceFetch(`${address.installationId}/${address.repositoryId}`, { context: address });
  }

  async #mintGitToken({ installationId, repositoryId }: Address): Promise<string> {
    const { data } = await (await this.app()).rest.apps.createInstallationAccessToken({
      installation_id: installationId,
      repository_ids: [repositoryId],
    });
    return data.token;
  }

  async #connect(id: number): Promise<Octokit> {
    const octokit = await this.#probot.auth(id);
    octokit.hook.before("request", async ({ method, query }) => {
      await this.budget.heedPause(id);
      const writes = typeof query === "string" ? query.trimStart().startsWith("mutation") : method !== "GET";
      if (writes) await this.budget.spendWrite(id);
    });
    octokit.hook.error("request", async (error) => {
      await this.budget.heedPause(id);
      throw error;
    });
    return octokit;
  }
}
