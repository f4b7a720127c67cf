import { AsyncLocalStorage } from "node:async_hooks";
import { LRUCache } from "lru-cache";
import type { Probot } from "probot";
import type { Address } from "../core/address.ts";
import { Later } from "../core/later.ts";
import { Fault } from "../core/problem.ts";
import type { Secrets } from "../text/secrets.ts";
import type { Budget } from "./budget.ts";
import { statusOf } from "./errors.ts";
import { Permissions } from "./permissions.ts";
import type { Octokit } from "./probot.ts";
import { noteQuota } from "./quota.ts";

/** Tokens last an hour, so one that is handed out has at least half of that left. */
const gitTokenReuseMs = 30 * 60_000;

/** The parameters that hold text for people. A commit's message and content are not among them, and stay exact. */
const shown = ["body", "title", "description", "output"];

interface GitToken {
  token: string;
  workflows: boolean;
}

/** The App's access to GitHub. */
export class GitHub {
  readonly permissions = new Permissions();
  readonly #probot: Probot;
  readonly #secrets: Secrets;
  readonly #mayWrite: () => Promise<void>;
  readonly budget: Budget;
  readonly #clients = new LRUCache<number, Octokit>({ max: 1000, fetchMethod: (id) => this.#connect(id) });
  readonly #gitTokens = new LRUCache<string, GitToken, Address>({
    max: 1000,
    ttl: gitTokenReuseMs,
    fetchMethod: (_key, _stale, { context }) => this.#mintGitToken(context),
  });

  /** `mayWrite` is called for each write, as its caller, just before it leaves. It throws to hold it back. */
  constructor(probot: Probot, budget: Budget, secrets: Secrets, mayWrite: () => Promise<void>) {
    this.#mayWrite = mayWrite;
    this.#secrets = secrets;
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
  async gitToken(address: Address, fresh = false): Promise<string> {
    return (await this.#gitToken(address, fresh)).token;
  }

  /** Asked with a new token, which the push then uses, since the admin may just have granted it. */
  async mayPushWorkflows(address: Address): Promise<boolean> {
    return (await this.#gitToken(address, true)).workflows;
  }

  #gitToken(context: Address, forceRefresh: boolean): Promise<GitToken> {
    return this.#gitTokens.forceFetch(`${context.installationId}/${context.repositoryId}`, { context, forceRefresh });
  }

  async #mintGitToken({ installationId, repositoryId }: Address): Promise<GitToken> {
    const { data } = await (await this.app()).rest.apps.createInstallationAccessToken({
      installation_id: installationId,
      repository_ids: [repositoryId],
    });
    return { token: data.token, workflows: data.permissions?.workflows === "write" };
  }

  async #connect(id: number): Promise<Octokit> {
    const octokit = await this.#probot.auth(id);
    octokit.hook.before("request", async (request) => {
      const { method, query, variables } = request;
      await this.budget.heedPause(id);
      const writes = typeof query === "string" ? query.trimStart().startsWith("mutation") : method !== "GET";
      if (!writes) return;
      this.#redact((variables ?? request) as Record<string, unknown>);
      await this.budget.spendWrite(id);
      request.request = { ...request.request, fetch: this.#fenced(request.request.fetch) };
    });
    octokit.hook.after("request", ({ headers }) => noteQuota(id, headers));
    octokit.hook.error("request", async (error) => {
      // Octokit takes whatever `fetch` throws for a broken connection.
      if (error.cause instanceof Later) throw error.cause;
      if ("response" in error) noteQuota(id, error.response?.headers);
      await this.budget.heedPause(id);
      throw error;
    });
    return octokit;
  }

  /** A token may be minted between a hook and its request, which is time enough to lose a job. */
  #fenced(send: typeof fetch): typeof fetch {
    const mayWrite = AsyncLocalStorage.bind(this.#mayWrite);
    return (...given) => mayWrite().then(() => send(...given));
  }

  #redact(parameters: Record<string, unknown>): void {
    for (const name of shown.filter((name) => name in parameters)) {
      parameters[name] = this.#secrets.redactAll(parameters[name]);
    }
  }
}
