import type { Redis } from "ioredis";
import { RateLimiterRedis, RateLimiterRes } from "rate-limiter-flexible";
import { type Address, targetId } from "../core/address.ts";
import { Later } from "../core/later.ts";

const thirtyDays = 30 * 86_400;

interface WriteLimits {
  perMinute: number;
  perHour: number;
}

/** Each installation's allowance of GitHub requests, shared by every process through Redis. */
export class Budget {
  readonly #redis: Redis;
  readonly #minute: RateLimiterRedis;
  readonly #hour: RateLimiterRedis;
  readonly #outsiders: RateLimiterRedis;

  constructor(redis: Redis, { perMinute, perHour }: WriteLimits) {
    const store = { storeClient: redis };
    this.#redis = redis;
    this.#minute = new RateLimiterRedis({
      ...store,
      keyPrefix: "factory:writes:minute",
      points: perMinute,
      duration: 60,
    });
    this.#hour = new RateLimiterRedis({ ...store, keyPrefix: "factory:writes:hour", points: perHour, duration: 3600 });
    this.#outsiders = new RateLimiterRedis({ ...store, keyPrefix: "factory:outsiders", points: 10, duration: 3600 });
  }

  /** Throws `Later` if the write does not fit. */
  async spendWrite(installationId: number): Promise<void> {
    try {
      await this.#minute.consume(installationId);
      await this.#hour.consume(installationId);
    } catch (error) {
      throw error instanceof RateLimiterRes
        ? new Later("The budget of GitHub writes is spent", error.msBeforeNext)
        : error;
    }
  }

  /** Outsiders get one reply on an issue, and ten an hour in all. Asking again for the same comment costs nothing. */
  async mayAnswerOutsider(address: Address, comment: number): Promise<boolean> {
    const key = `factory:outsiders:issue:${targetId(address)}`;
    if (!(await this.#redis.set(key, comment, "EX", thirtyDays, "NX")))
      return (await this.#redis.get(key)) === `${comment}`;
    const { consumedPoints } = await this.#outsiders.penalty(address.installationId);
    if (consumedPoints <= this.#outsiders.points) return true;
    await this.#redis.del(key);
    return false;
  }

  /** Writes that can wait take only the first half of each allowance, so that results never wait for them. */
  async hasSpareWrites(installationId: number): Promise<boolean> {
    const spare = async (limiter: RateLimiterRedis): Promise<boolean> =>
      ((await limiter.get(installationId))?.consumedPoints ?? 0) < limiter.points / 2;
    return (await spare(this.#minute)) && spare(this.#hour);
  }

  /** GitHub said to wait, so every process does. */
  async pause(installationId: number, seconds: number): Promise<void> {
    await this.#redis.set(pauseKey(installationId), 1, "EX", Math.max(1, Math.ceil(seconds)));
  }

  /** Throws `Later` during a pause. */
  async heedPause(installationId: number): Promise<void> {
    const left = await this.#redis.pttl(pauseKey(installationId));
    if (left > 0) throw new Later("GitHub's rate limit was reached", left);
  }
}

function pauseKey(installationId: number): string {
  return `factory:paused:${installationId}`;
}
