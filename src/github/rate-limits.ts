import pLimit from "p-limit";
import { z } from "zod";
import type { Octokit } from "./probot.ts";

/** For each installation in each process. GitHub allows an installation 100. */
const requestsAtOnce = 10;
const secondsIfUntold = 60;

const Refused = z.object({
  message: z.string(),
  status: z.union([z.literal(403), z.literal(429)]),
  response: z.object({ headers: z.record(z.string(), z.unknown()) }),
});
const Limited = z.object({ errors: z.array(z.object({ type: z.string().optional(), message: z.string() })) });

type Headers = Readonly<Record<string, unknown>>;

/**
 * Keeps a client within GitHub's limits, and tells `pause` how long GitHub wants to be left alone. Octokit's
 * throttling plugin does both, but its timers add 10 ms to every request.
 */
export function heedRateLimits(hook: Octokit["hook"], pause: (seconds: number) => Promise<void>): void {
  const inTurn = pLimit(requestsAtOnce);
  hook.wrap("request", async (request, options) => {
    const send = async (): Promise<Awaited<ReturnType<typeof request>>> => request(options);
    // A token is minted in the middle of the request that needs it, so it must not wait behind that one.
    const response = await (options.url.endsWith("/access_tokens") ? send() : inTurn(send)).catch(async (error) => {
      const seconds = waitAfter(error);
      if (seconds) await pause(seconds);
      throw error;
    });

    // GraphQL says so with the status 200.
    const limit = response.data?.errors && Limited.safeParse(response.data).data?.errors.find(isLimit);
    if (!limit) return response;
    await pause(waitIn(response.headers));
    throw Object.assign(new Error(limit.message), { response });
  });
}

function isLimit({ type }: { type?: string }): boolean {
  return type === "RATE_LIMITED";
}

function waitAfter(error: unknown): number | undefined {
  const { data } = Refused.safeParse(error);
  if (!data) return undefined;
  const { headers } = data.response;
  return isSpent(headers) || data.status === 429 || /rate limit/i.test(data.message) ? waitIn(headers) : undefined;
}

function isSpent(headers: Headers): boolean {
  return headers["x-ratelimit-remaining"] === "0";
}

function waitIn(headers: Headers): number {
  // One second more, so that the window has surely turned.
  const untilReset = Math.max(1, Number(headers["x-ratelimit-reset"]) - Date.now() / 1000 + 1);
  return Number(headers["retry-after"]) || (isSpent(headers) && untilReset) || secondsIfUntold;
}
