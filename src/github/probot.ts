import type { ThrottlingOptions } from "@octokit/plugin-throttling";
import type { Logger } from "pino";
import { Probot, ProbotOctokit } from "probot";
import type { App } from "../config/app.ts";
import type { Budget } from "./budget.ts";

export type Octokit = InstanceType<typeof ProbotOctokit>;

/** The plugin spaces writes and GraphQL reads a second apart. Factory's own budget paces the writes instead. */
const unspaced = { key: () => ({ schedule: async () => undefined }) } as unknown as ThrottlingOptions["write"];

const requestTimeoutMs = 30_000;

export function createProbot(app: App, apiUrl: string, budget: Budget, log: Logger): Probot {
  const Octokit = ProbotOctokit.defaults((options: { throttle?: object; auth?: { installationId?: number } }) => {
    const installationId = options.auth?.installationId ?? 0;
    // Returning nothing stops the plugin from sleeping inside the call. The job is delayed instead.
    const pause = (seconds: number): Promise<void> => budget.pause(installationId, seconds);
    return {
      ...options,
      // The retry plugin would repeat a create whose answer was lost.
      retry: { enabled: false },
      throttle: {
        enabled: true,
        id: `${installationId}`,
        write: unspaced,
        notifications: unspaced,
        onRateLimit: pause,
        onSecondaryRateLimit: pause,
      },
    };
  });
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

function fetchInTime(url: string, init: RequestInit): Promise<Response> {
  return fetch(url, { ...init, signal: AbortSignal.timeout(requestTimeoutMs) });
}
