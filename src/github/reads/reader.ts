import { z } from "zod";
import type { Target } from "../../core/state.ts";
import { statusOf, unless } from "../errors.ts";
import type { GitHub } from "../github.ts";
import type { Allowance } from "./allowance.ts";
import { ReadRefusal } from "./refusal.ts";
import type { Writing } from "./shapes.ts";

export interface Reading {
  github: GitHub;
  allowance: Allowance;
  target: Target;
  attempt: string;
}

/** Serves one read by an agent. Every request that it makes is for the target's repository, and is paid for. */
export class Reader {
  readonly target: Target;
  readonly attempt: string;
  /** The query of the page after the last one that was fetched, if there is one. */
  next: string | undefined;
  readonly #reading: Reading;

  constructor(reading: Reading) {
    this.target = reading.target;
    this.attempt = reading.attempt;
    this.#reading = reading;
  }

  /** The path is under the repository's own. */
  async get<T>(shape: z.ZodType<T>, path: string): Promise<T> {
    return shape.parse(await this.#request(path, "application/vnd.github+json"));
  }

  async diff(path: string): Promise<string> {
    return z.string().parse(await this.#request(path, "application/vnd.github.diff"));
  }

  /** The logins of the authors who are writers. Asks once about each, as of the last thing that they wrote. */
  async writersOf(writings: readonly Writing[]): Promise<Set<string>> {
    const lastActs = new Map<string, number>();
    for (const { user, updated_at, submitted_at } of writings) {
      const at = Date.parse(updated_at ?? submitted_at ?? "") || 0;
      if (user?.type === "User") lastActs.set(user.login, Math.max(lastActs.get(user.login) ?? 0, at));
    }
    if (lastActs.size === 0) return new Set();

    await this.#spend(lastActs.size);
    const { github } = this.#reading;
    const { installationId, repository } = this.target.place;
    const octokit = await github.installation(installationId);
    const answers = await Promise.all(
      [...lastActs].map(async ([login, at]) =>
        (await github.permissions.isWriter(octokit, repository, login, at)) ? [login] : [],
      ),
    );
    return new Set(answers.flat());
  }

  async #request(path: string, accept: string): Promise<unknown> {
    await this.#spend(1);
    const { installationId, repository } = this.target.place;
    const octokit = await this.#reading.github.installation(installationId);
    // A transferred issue redirects to another repository, which the installation may well be able to read.
    const options = { headers: { accept }, request: { redirect: "manual" as const } };
    const request = octokit.request(`GET /repos/${repository}${path}`, options);
    const response = await unless([404, 410], request).catch(explainRefusal);
    if (response?.status !== 200) throw new ReadRefusal(404, `Not found in ${repository}.`);

    const next = /<([^>]+)>; rel="next"/.exec(response.headers.link ?? "")?.[1];
    if (next) this.next = new URL(next).search;
    return response.data;
  }

  #spend(requests: number): Promise<void> {
    return this.#reading.allowance.spend(this.target.place.installationId, this.attempt, requests);
  }
}

function explainRefusal(error: unknown): never {
  switch (statusOf(error)) {
    case 403:
      throw new ReadRefusal(403, "GitHub does not let Factory read this.");
    case 406:
      throw new ReadRefusal(422, "The diff is too large for GitHub. Read the pull request's /files instead.");
    case 400:
    case 422:
      throw new ReadRefusal(422, "GitHub refused the request. Check the ref and the parameters.");
    default:
      throw error;
  }
}
