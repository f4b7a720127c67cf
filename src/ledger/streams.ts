import type { Redis } from "ioredis";
import { LRUCache } from "lru-cache";
import { evolve } from "../core/evolve.ts";
import type { Receipt } from "../core/receipt.ts";
import type { Target } from "../core/state.ts";
import type { Summary } from "../core/summary.ts";
import { boardKey } from "./board.ts";
import { type End, type Link, linksOf, seal, unseal } from "./chain.ts";
import { currentLease, LeaseLost } from "./lease.ts";
import { namesUnder } from "./scan.ts";
import { changesChannel } from "./signals.ts";

/** A target's state, and the hash of the receipt that it was folded up to. */
export interface Head {
  target: Target | undefined;
  hash: string;
}

const busyKey = "factory:busy";

// KEYS: stream, busy set, board, and the lease if there is one.
// ARGV: target, expected hash, whether busy, channel, summary, the lease's token, then seq, body and hash for each link.
const compareAndAppend = `
if KEYS[4] and redis.call("GET", KEYS[4]) ~= ARGV[6] then return -1 end
local last = redis.call("XREVRANGE", KEYS[1], "+", "-", "COUNT", 1)[1]
if (last and last[2][4] or ARGV[1]) ~= ARGV[2] then return 0 end
for i = 7, #ARGV, 3 do
  redis.call("XADD", KEYS[1], ARGV[i] .. "-0", "body", ARGV[i + 1], "hash", ARGV[i + 2])
end
redis.call(ARGV[3] == "true" and "SADD" or "SREM", KEYS[2], ARGV[1])
redis.call("HSET", KEYS[3], ARGV[1], ARGV[5])
redis.call("PUBLISH", ARGV[4], ARGV[1])
return 1`;

/** One Redis stream of receipts for each target. An entry's id is its receipt's `seq`. */
export class Streams {
  readonly #redis: Redis;
  readonly #heads = new LRUCache<string, Head>({ max: 500 });

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  async exists(id: string): Promise<boolean> {
    return (await this.#redis.exists(keyOf(id))) === 1;
  }

  ids(): Promise<string[]> {
    return namesUnder(this.#redis, keyOf(""), "stream");
  }

  /** The targets for which a job is due. */
  busy(): Promise<string[]> {
    return this.#redis.smembers(busyKey);
  }

  /** Folds only what was appended since the last call. */
  async head(id: string): Promise<Head> {
    const cached = this.#heads.get(id);
    if (cached?.target) {
      const [same, ...newer] = await this.links(id, cached.target.version);
      if (same?.hash === cached.hash) return this.#fold(id, cached, newer);
    }
    // A chain begins with its target's id, so that no receipt verifies in another target's stream.
    return this.#fold(id, { target: undefined, hash: id }, await this.links(id));
  }

  /** All of them, oldest first, each verified afresh. */
  async receipts(id: string): Promise<Receipt[]> {
    const links = await this.links(id);
    return links.map((link, at) => unseal(links[at - 1]?.hash ?? id, link, `receipt ${at + 1} of target ${id}`));
  }

  /** False if the stream has moved past `head`, in which case nothing was written. */
  append(id: string, head: Head, receipts: Receipt[], busy: boolean, summary: Summary): Promise<boolean> {
    let hash = head.hash;
    const links = receipts.map((receipt) => {
      const link = seal(hash, receipt);
      hash = link.hash;
      return link;
    });
    return this.extend(id, { seq: head.target?.version ?? 0, hash: head.hash }, links, busy, summary);
  }

  /** As `append`, for links that are sealed already. */
  async extend(id: string, after: End, links: Link[], busy: boolean, summary: Summary): Promise<boolean> {
    const fields = links.flatMap(({ body, hash }, n) => [`${after.seq + n + 1}`, body, hash]);
    const lease = currentLease();
    const keys = [keyOf(id), busyKey, boardKey, ...(lease ? [lease.key] : [])];
    const values = [id, after.hash, `${busy}`, changesChannel, JSON.stringify(summary), lease?.token ?? "", ...fields];
    const outcome = await this.#redis.call("EVAL", [compareAndAppend, keys.length, ...keys, ...values]);
    if (outcome === -1) throw new LeaseLost();
    return outcome === 1;
  }

  /** As they are stored, and not verified. */
  async links(id: string, from = 1): Promise<Link[]> {
    return linksOf(await this.#redis.xrange(keyOf(id), `${from}-0`, "+"));
  }

  #fold(id: string, from: Head, links: Link[]): Head {
    const head = links.reduce(({ target, hash }: Head, link) => {
      const receipt = unseal(hash, link, `receipt ${(target?.version ?? 0) + 1} of target ${id}`);
      return { target: evolve(target, receipt), hash: link.hash };
    }, from);
    this.#heads.set(id, head);
    return head;
  }
}

function keyOf(id: string): string {
  return `factory:receipts:${id}`;
}
