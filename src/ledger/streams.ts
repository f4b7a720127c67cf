import type { Redis } from "ioredis";
import { LRUCache } from "lru-cache";
import { evolve } from "../core/evolve.ts";
import type { Receipt } from "../core/receipt.ts";
import type { Target } from "../core/state.ts";
import { isFinished, type Summary } from "../core/summary.ts";
import { archivedKey, boardKey, flawsKey, mendedKey, toldKey } from "./board.ts";
import {
  type End,
  type Entries,
  endOf,
  type Flaw,
  type Link,
  linksOf,
  readEnd,
  sealAll,
  type Verified,
  verify,
} from "./chain.ts";
import { currentLease, LeaseLost } from "./lease.ts";
import { repliesTo } from "./replies.ts";
import { namesUnder } from "./scan.ts";
import { changesChannel } from "./signals.ts";
import { type Store, Vault } from "./vault.ts";

/** A target's state, and the hash of the receipt that it was folded up to. With a flaw there is no state. */
interface Head {
  target: Target | undefined;
  hash: string;
  archived?: boolean;
  flaw?: Flaw;
}

/** A whole chain as it is stored, in Redis or in the vault, and what of it is sound. */
export interface Chain extends Verified {
  links: Link[];
  /** Where the last append left it. */
  end: End;
  archived: boolean;
  /** The state after the sound receipts. */
  target: Target | undefined;
}

/** What Redis has of a target at one moment. */
interface Look {
  links: Link[];
  length: number;
  end: End | undefined;
  archived: boolean;
  flagged: boolean;
}

const busyKey = "factory:busy";
/** A hash of each chain's end. */
export const endsKey = "factory:ends";
/** A sorted set of the finished targets that have no job due, by the time of their last receipt. */
export const finishedKey = "factory:finished";

/** Each sweep reads the busy targets, so they stay. Memory follows those, and not the history. */
const headsKept = { max: 500, ttl: 2 * 60_000, ttlAutopurge: true };

// Links that begin at 1 replace the stream.
const compareAndAppend = `
local stream, ends, busy, board, finished, archived, lease = unpack(KEYS)
local id, expected, isBusy, finishedAt, summary, channel, token = unpack(ARGV, 1, 7)
if lease and redis.call("GET", lease) ~= token then return -1 end
local recorded = redis.call("HGET", ends, id)
if recorded and recorded:match(" (.*)") ~= expected then return 0 end
if ARGV[8] == "1" and (recorded or expected ~= id) then
  redis.call("DEL", stream)
  redis.call("HDEL", archived, id)
else
  local last = redis.call("XREVRANGE", stream, "+", "-", "COUNT", 1)[1]
  if (last and last[2][4] or id) ~= expected then return 0 end
end
for i = 8, #ARGV, 3 do
  redis.call("XADD", stream, ARGV[i] .. "-0", "body", ARGV[i + 1], "hash", ARGV[i + 2])
end
if ARGV[8] then redis.call("HSET", ends, id, ARGV[#ARGV - 2] .. " " .. ARGV[#ARGV]) end
redis.call(isBusy == "true" and "SADD" or "SREM", busy, id)
if finishedAt == "" then redis.call("ZREM", finished, id) else redis.call("ZADD", finished, finishedAt, id) end
redis.call("HSET", board, id, summary)
redis.call("PUBLISH", channel, id)
return 1`;

/** One Redis stream of receipts for each target. An entry's id is its receipt's `seq`. */
export class Streams {
  readonly #redis: Redis;
  readonly #vault: Vault;
  readonly #onFlaw: (id: string, flaw: Flaw) => void;
  readonly #heads = new LRUCache<string, { target: Target; hash: string }>(headsKept);
  readonly #asked = new Map<string, Promise<Head>>();

  /** `onFlaw` is called in the one process that finds a flaw first. */
  constructor(redis: Redis, store: Store, onFlaw: (id: string, flaw: Flaw) => void = () => {}) {
    this.#redis = redis;
    this.#vault = new Vault(store);
    this.#onFlaw = onFlaw;
  }

  async exists(id: string): Promise<boolean> {
    return (await Promise.all([this.#redis.hexists(endsKey, id), this.#redis.exists(streamKey(id))])).includes(1);
  }

  /** Those that are archived or have lost their stream too. */
  async ids(): Promise<string[]> {
    const lists = await Promise.all([this.#redis.hkeys(endsKey), namesUnder(this.#redis, streamKey(""), "stream")]);
    return [...new Set(lists.flat())].sort();
  }

  /** The targets for which a job is due, and can be done. */
  async busy(): Promise<string[]> {
    const [busy, flawed] = await Promise.all([this.#redis.smembers(busyKey), this.#redis.hkeys(flawsKey)]);
    return busy.filter((id) => !flawed.includes(id));
  }

  /** One signal wakes each of a target's jobs. Those who ask in the same instant share an answer, which none can be ahead of. */
  head(id: string): Promise<Head> {
    return this.#asked.getOrInsertComputed(id, () => {
      queueMicrotask(() => this.#asked.delete(id));
      return this.#fold(id);
    });
  }

  /** Folds only what was appended since the last call, in one round trip. At any doubt it reads the whole chain. */
  async #fold(id: string): Promise<Head> {
    const cached = this.#heads.get(id);
    const head = cached && (await this.#advance(id, cached));
    if (head) return head;
    const { target, end, archived, flaw } = await this.chain(id);
    if (flaw) return { target: undefined, hash: end.hash, flaw };
    if (target) this.#heads.set(id, { target, hash: end.hash });
    return { target, hash: end.hash, archived };
  }

  /** Verified afresh. What it finds is flagged for every process, and a flag that no longer holds is taken off. */
  async chain(id: string): Promise<Chain> {
    const look = await this.#look(id, 0);
    const { archived, end = endOf(id, look.links) } = look;
    const stored = archived ? await this.#vault.links(id, end) : look.links;
    const links = Array.isArray(stored) ? stored : [];
    // A chain begins with its target's id, so that no receipt verifies in another target's stream.
    const read = replay(undefined, Array.isArray(stored) ? verify(endOf(id), links, end) : { sound: [], flaw: stored });
    if (read.flaw) await this.#flag(id, read.flaw);
    else if (look.flagged) await this.#unflag(id);
    return { ...read, links, end, archived };
  }

  /** False if the chain has moved past `head`, in which case nothing was written. An archived one comes back. */
  async append(id: string, head: Head, receipts: Receipt[], busy: boolean, summary: Summary): Promise<boolean> {
    const links = sealAll(head.hash, receipts);
    if (!head.archived) return this.write(id, head.hash, head.target?.version ?? 0, links, busy, summary);
    const kept = await this.chain(id);
    if (kept.flaw || kept.end.hash !== head.hash) return false;
    return this.write(id, head.hash, 0, [...kept.links, ...links], busy, summary);
  }

  /** Puts sealed links after link number `after`, if the chain ends with this hash. After 0 they replace it. */
  async write(id: string, hash: string, after: number, links: Link[], busy: boolean, row: Summary): Promise<boolean> {
    const fields = links.flatMap((link, n) => [`${after + n + 1}`, link.body, link.hash]);
    const lease = currentLease();
    const keys = [streamKey(id), endsKey, busyKey, boardKey, finishedKey, archivedKey, ...(lease ? [lease.key] : [])];
    const finishedAt = !busy && isFinished(row) ? row.updatedAt : "";
    const values = [id, hash, `${busy}`, finishedAt, JSON.stringify(row), changesChannel, lease?.token ?? ""];
    const outcome = await this.#redis.call("EVAL", [compareAndAppend, keys.length, ...keys, ...values, ...fields]);
    if (outcome === -1) throw new LeaseLost();
    return outcome === 1;
  }

  async #advance(id: string, { target: from, hash }: { target: Target; hash: string }): Promise<Head | undefined> {
    const { links, length, end, archived, flagged } = await this.#look(id, from.version);
    if (flagged || !end) return undefined;
    if (archived) return end.hash === hash ? { target: from, hash, archived } : undefined;
    const [same, ...newer] = links;
    if (same?.hash !== hash || length !== end.seq) return undefined;
    const { target, flaw } = replay(from, verify({ seq: from.version, hash }, newer, end));
    if (flaw || !target) return undefined;
    this.#heads.set(id, { target, hash: end.hash });
    return { target, hash: end.hash };
  }

  async #look(id: string, from: number): Promise<Look> {
    const key = streamKey(id);
    const reading = this.#redis.multi().xrange(key, `${from}-0`, "+").xlen(key);
    reading.hget(endsKey, id).hexists(archivedKey, id).hexists(flawsKey, id);
    const [entries, length, end, archived, flagged] =
      await repliesTo<[Entries, number, string | null, number, number]>(reading);
    return {
      links: linksOf(entries),
      length,
      end: readEnd(end),
      archived: archived === 1,
      flagged: flagged === 1,
    };
  }

  /** The signal makes the target's running jobs look again, and so stop. */
  async #flag(id: string, flaw: Flaw): Promise<void> {
    this.#heads.delete(id);
    if ((await this.#redis.hset(flawsKey, id, JSON.stringify(flaw))) === 0) return;
    this.#onFlaw(id, flaw);
    await this.#redis.publish(changesChannel, id);
  }

  /** A newer format stays told, since old and new workers flag and clear it by turns during an upgrade. */
  async #unflag(id: string): Promise<void> {
    await this.#redis.multi().hdel(flawsKey, id).srem(toldKey("chain_broken"), id).sadd(mendedKey, id).exec();
  }
}

/** A receipt that the rules cannot fold is a bad link too. */
export function replay(from: Target | undefined, verified: Verified): Verified & { target: Target | undefined } {
  let target = from;
  for (const [n, receipt] of verified.sound.entries()) {
    try {
      target = evolve(target, receipt);
    } catch {
      return { target, sound: verified.sound.slice(0, n), flaw: { code: "chain_broken", link: receipt.seq } };
    }
  }
  return { ...verified, target };
}

export function streamKey(id: string): string {
  return `factory:receipts:${id}`;
}
