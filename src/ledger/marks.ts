import type { Redis } from "ioredis";
import { z } from "zod";
import { usageMs, usagePrefix } from "./grants.ts";
import { epochKey, sweptKey, watchedKey } from "./repositories.ts";
import { namesUnder } from "./scan.ts";

const Numbers = z.record(z.string(), z.int());

/** Since when Factory has watched, and how far it has swept. With these it hears what people did during a move. */
export const Clocks = z.object({ epoch: z.int().nullable(), watched: Numbers, swept: Numbers });
export type Clocks = z.infer<typeof Clocks>;

/** What one token budget has used. */
export const Spent = z.object({ account: z.string(), tokens: Numbers });
export type Spent = z.infer<typeof Spent>;

// ARGV: 1 to keep the greater of two values or -1 for the lesser, then each field and its value.
const mergeFields = `
for i = 2, #ARGV, 2 do
  local kept = redis.call("HGET", KEYS[1], ARGV[i])
  if not kept or (ARGV[i + 1] - kept) * ARGV[1] > 0 then redis.call("HSET", KEYS[1], ARGV[i], ARGV[i + 1]) end
end`;

const lower = `
local kept = redis.call("GET", KEYS[1])
if not kept or ARGV[1] - kept < 0 then redis.call("SET", KEYS[1], ARGV[1]) end`;

/** What a move needs that is no chain. Merging never makes Factory miss more or spend more, and is safe to repeat. */
export class Marks {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  async clocks(): Promise<Clocks> {
    const epoch = await this.#redis.get(epochKey);
    const scored = await this.#redis.zrangebyscore(watchedKey, "-inf", "+inf", "WITHSCORES");
    const watched = Object.fromEntries(scored.flatMap((name, n) => (n % 2 ? [] : [[name, Number(scored[n + 1])]])));
    return { epoch: epoch ? Number(epoch) : null, watched, swept: await this.#numbers(sweptKey) };
  }

  async mergeClocks({ epoch, watched, swept }: Clocks): Promise<void> {
    if (epoch !== null) await this.#redis.eval(lower, 1, epochKey, epoch);
    await Promise.all(Object.entries(watched).map(([name, at]) => this.#redis.zadd(watchedKey, "LT", at, name)));
    await this.#redis.eval(mergeFields, 1, sweptKey, -1, ...Object.entries(swept).flat());
  }

  async *spending(): AsyncGenerator<Spent> {
    for (const account of await namesUnder(this.#redis, usagePrefix, "hash")) {
      yield { account, tokens: await this.#numbers(usagePrefix + account) };
    }
  }

  async mergeSpent({ account, tokens }: Spent): Promise<void> {
    await this.#redis.eval(mergeFields, 1, usagePrefix + account, 1, ...Object.entries(tokens).flat());
    await this.#redis.pexpire(usagePrefix + account, usageMs);
  }

  /** In order, so that the same data gives the same bytes. */
  async #numbers(key: string): Promise<Record<string, number>> {
    const fields = await this.#redis.hgetall(key);
    const names = Object.keys(fields).sort();
    return Object.fromEntries(names.map((name) => [name, Number(fields[name])]));
  }
}
