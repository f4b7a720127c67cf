import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import type { App } from "../config/app.ts";
import { Fault } from "../core/problem.ts";
import type { Budget } from "./budget.ts";
import { isArchived, missingFields, statusOf } from "./errors.ts";
import { heedRateLimits } from "./rate-limits.ts";

export type Octokit = InstanceType<typeof ProbotOctokit>;

interface Credentials {
  installationId?: number;
  cache: { delete(key: string): void };
}

const requestTimeoutMs = 30_000;

export function createProbot(app: App, apiUrl: string, budget: Budget, log: Logger): Probot {
  const Plain = ProbotOctokit.plugin(({ hook }, { auth }) => {
    // Nothing sleeps inside a call. The job is delayed instead.
    heedRateLimits(hook, (seconds) => budget.pause(auth?.installationId ?? 0, seconds));
    nameCauses(hook, log);
    renewRefusedToken(hook, auth);
  });
  // The retry plugin would repeat a create whose answer was lost.
  const unaided = { retry: { enabled: false }, throttle: { enabled: false } };
  const Octokit = Plain.defaults((options: object) => ({ ...options, ...unaided }));
  return new Probot({
    appId: app.id,
    privateKey: app.privateKey,
    secret: app.webhookSecret,
    baseUrl: apiUrl,
    Octokit,
    log,
    request: { fetch: fetchInTime },
  });
}

/** Two failures that no comment can tell of, since Factory cannot read the issue, or cannot write to it. */
function nameCauses(hook: Octokit["hook"], log: Logger): void {
  hook.after("request", ({ data }) => {
    const missing = missingFields(data);
    if (missing.length > 0) throw new Fault("github_too_old", missing.join("\n"));
  });
  hook.error("request", (error, { owner, repo }) => {
    if (isArchived(error)) log.warn({ owner, repo }, "Factory cannot write to an archived repository");
    throw error;
  });
}

/** Probot trusts a token for 59 minutes, though it may be revoked. A 401 had no effect, so the request is safe to repeat. */
function renewRefusedToken(hook: Octokit["hook"], { installationId, cache }: Credentials): void {
  if (!installationId) return;
  hook.wrap("request", async (request, options) => {
    try {
      return await request(options);
    } catch (error) {
      if (statusOf(error) !== 401) throw error;
      cache.delete(`${installationId}`);
      return request(options);
    }
  });
}

function fetchInTime(url: string, init: RequestInit): Promise<Response> {
  return fetch(url, { ...init, signal: AbortSignal.timeout(requestTimeoutMs) });
}
