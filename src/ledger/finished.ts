import type { Redis } from "ioredis";
import { accountOf } from "../core/budget.ts";
import type { Target } from "../core/state.ts";
import { summaryOf } from "../core/summary.ts";
import { accessKey } from "./access-log.ts";
import { archivedKey, boardKey, markerOf } from "./board.ts";
import { type End, kinship, linksOf } from "./chain.ts";
import { usagePrefix } from "./grants.ts";
import { liveSubject } from "./live.ts";
import { accessesKey } from "./memory.ts";
import { endsKey, finishedKey, Streams, streamKey } from "./streams.ts";
import { nameOf, type Store, Vault } from "./vault.ts";
import { Watches } from "./watches.ts";

// The keys after the fifth go with the stream.
const compareAndRemove = `
local stream, ends, board, finished, archived = unpack(KEYS, 1, 5)
local id, expected, marker = unpack(ARGV)
if redis.call("HGET", ends, id) ~= expected or redis.call("ZREM", finished, id) == 0 then return 0 end
redis.call("HSET", archived, id, marker)
redis.call("HDEL", board, id)
redis.call("UNLINK", stream)
for i = 6, #KEYS do redis.call("UNLINK", KEYS[i]) end
return 1`;

/** The finished targets that are still in Redis, and their way out of it. */
export class Finished {
  readonly #redis: Redis;
  readonly #streams: Streams;
  readonly #vault: Vault;

  constructor(redis: Redis, store: Store) {
    this.#redis = redis;
    this.#streams = new Streams(redis, store);
    this.#vault = new Vault(store);
  }

  /** Those whose last receipt is older than this. */
  before(time: number): Promise<string[]> {
    return this.#redis.zrangebyscore(finishedKey, "-inf", `(${time}`);
  }

  /** Stores the chain, reads it back, and deletes it only if it has not grown. False if it stays. */
  async archive(id: string, before: number): Promise<boolean> {
    const readAt = Date.now();
    const { target, sound, links, end, archived, flaw } = await this.#streams.chain(id);
    const updatedAt = sound.at(-1)?.at ?? before;
    if (!target || archived || flaw || updatedAt >= before) return false;

    await this.#vault.keep(id, end, links);
    const stored = await this.#vault.links(id, end);
    if (!Array.isArray(stored) || kinship(stored, links) !== "same") {
      throw new Error(`The artifact store did not give back the receipts of target ${id}`);
    }
    const logs = await this.#keepAccessLogs(target, end);
    const keys = [streamKey(id), endsKey, boardKey, finishedKey, archivedKey, ...logs, ...leftovers(target)];
    const values = [id, `${end.seq} ${end.hash}`, markerOf(summaryOf(target, updatedAt))];
    if ((await this.#redis.call("EVAL", [compareAndRemove, keys.length, ...keys, ...values])) !== 1) return false;
    await new Watches(this.#redis).renew(id, [], readAt);
    return true;
  }

  /** Gives their keys. */
  async #keepAccessLogs({ id, attempts }: Target, end: End): Promise<string[]> {
    const logs: Record<string, unknown> = {};
    for (const key of Object.keys(attempts).flatMap((attempt) => [accessKey(attempt), accessesKey(attempt)])) {
      const links = linksOf(await this.#redis.xrange(key, "-", "+"));
      if (links.length > 0) logs[key] = links;
    }
    const keys = Object.keys(logs);
    if (keys.length > 0) await this.#vault.keepBeside(id, `accesses-${nameOf(end)}`, { logs });
    return keys;
  }
}

/** No later run draws on these budgets, and the receipts have what was spent. */
function leftovers({ id, attempts, runs }: Target): string[] {
  const names = Object.keys(attempts);
  const accounts = [
    ...names.map((name) => accountOf({ scope: "attempt", name }, 0)),
    ...Array.from({ length: runs + 1 }, (_, run) => accountOf({ scope: "target", name: `${id}:${run}` }, 0)),
  ];
  return [...accounts.map((account) => usagePrefix + account), ...names.map(liveSubject)];
}
