import type { Redis } from "ioredis";
import { RateLimiterRedis, RateLimiterRes } from "rate-limiter-flexible";
import { ReadRefusal } from "./refusal.ts";

interface ReadLimits {
  perAttempt: number;
  /** For all of an installation's agents together. */
  perHour: number;
}

/** GitHub gives an installation 5,000 requests an hour or more, so most are left for Factory's own work. */
export const readLimits: ReadLimits = { perAttempt: 500, perHour: 2000 };

const hour: number = 3600;
const longestAttempt: number = 24 * hour;

/** How many requests to GitHub agents may cause, shared by every process through Redis. */
export class Allowance {
  readonly #attempts: RateLimiterRedis;
  readonly #installations: RateLimiterRedis;

  constructor(redis: Redis, { perAttempt, perHour }: ReadLimits) {
    function limiter(name: string, points: number, duration: number): RateLimiterRedis {
      return new RateLimiterRedis({ storeClient: redis, keyPrefix: `factory:reads:${name}`, points, duration });
    }
    this.#attempts = limiter("attempt", perAttempt, longestAttempt);
    this.#installations = limiter("hour", perHour, hour);
  }

  /** The attempt pays first, so one that has run out takes nothing from the others. */
  async spend(installationId: number, attempt: string, requests: number): Promise<void> {
    await consume(this.#attempts, attempt, requests, "This attempt has used its");
    await consume(this.#installations, installationId, requests, "Agents have used this hour's");
  }
}

async function consume(limiter: RateLimiterRedis, key: string | number, requests: number, who: string): Promise<void> {
  try {
    await limiter.consume(key, requests);
  } catch (error) {
    if (!(error instanceof RateLimiterRes)) throw error;
    throw new ReadRefusal(429, `${who} ${limiter.points} requests to GitHub. Go on with what you have.`);
  }
}
