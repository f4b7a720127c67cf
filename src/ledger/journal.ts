import type { Redis } from "ioredis";
import { LRUCache } from "lru-cache";
import {
  type End,
  type Entries,
  endOf,
  faultOf,
  type Kinship,
  kinship,
  type Link,
  linksOf,
  readEnd,
  seal,
  verify,
} from "./chain.ts";
import { repliesTo } from "./replies.ts";

/** A fact, and a change to the hash beside its stream. With no value, the field is deleted. */
export interface Line<Fact> {
  fact: Fact;
  beside?: { field: string; value?: string };
}

interface Head<State> extends End {
  state: State;
}

/** A link, and its change to the hash beside the stream. */
type SealedLine = Link & Pick<Line<unknown>, "beside">;

// KEYS: stream, hash, ends if any. ARGV: expected hash, then seq, body, hash, field and value for each link.
const compareAndAppend = `
local last = redis.call("XREVRANGE", KEYS[1], "+", "-", "COUNT", 1)[1]
if (last and last[2][4] or KEYS[1]) ~= ARGV[1] then return 0 end
for i = 2, #ARGV, 5 do
  redis.call("XADD", KEYS[1], ARGV[i] .. "-0", "body", ARGV[i + 1], "hash", ARGV[i + 2])
  if ARGV[i + 4] ~= "" then redis.call("HSET", KEYS[2], ARGV[i + 3], ARGV[i + 4])
  elseif ARGV[i + 3] ~= "" then redis.call("HDEL", KEYS[2], ARGV[i + 3]) end
end
if KEYS[3] then redis.call("HSET", KEYS[3], KEYS[1], ARGV[#ARGV - 4] .. " " .. ARGV[#ARGV - 2]) end
return 1`;

/** Hash-chained streams of one kind of fact. What must stay deletable goes in a hash beside each. */
export class Journal<Fact extends { type: string }, State> {
  readonly #redis: Redis;
  readonly #endsKey: string | undefined;
  readonly #empty: State;
  readonly #fold: (state: State, facts: Fact[]) => State;
  readonly #heads = new LRUCache<string, Head<State>>({ max: 200 });

  /** `endsKey` names a hash of each stream's end. Streams that expire have none, since it would outlive them. */
  constructor(redis: Redis, empty: State, fold: (state: State, facts: Fact[]) => State, endsKey?: string) {
    this.#endsKey = endsKey;
    this.#redis = redis;
    this.#empty = empty;
    this.#fold = fold;
  }

  async read(key: string): Promise<State> {
    return (await this.#head(key)).state;
  }

  async beside(key: string, fields: string[]): Promise<(string | null)[]> {
    return fields.length > 0 ? this.#redis.hmget(besideKey(key), ...fields) : [];
  }

  /** Appends what `decide` gives for the state, and returns it. After a lost race it decides again. */
  async append(key: string, decide: (state: State) => Line<Fact>[]): Promise<Line<Fact>[]> {
    for (;;) {
      const head = await this.#head(key);
      const lines = decide(head.state);
      if (lines.length === 0) return lines;
      let { seq, hash } = head;
      const sealed = lines.map(({ fact, beside }) => {
        const link = seal(hash, { ...fact, seq: ++seq, at: Date.now() });
        hash = link.hash;
        return { ...link, beside };
      });
      if (await this.#extend(key, head, sealed)) return lines;
    }
  }

  /** The stream and the hash beside it, as they were at one moment. A flaw is thrown. */
  async dump(key: string): Promise<{ links: Link[]; beside: Record<string, string> }> {
    const reading = this.#redis.multi().xrange(key, "-", "+").hgetall(besideKey(key));
    if (this.#endsKey) reading.hget(this.#endsKey, key);
    const [entries, beside, end] = await repliesTo<[Entries, Record<string, string>, (string | null)?]>(reading);
    const links = linksOf(entries);
    const { flaw } = verify(endOf(key), links, readEnd(end));
    if (flaw) throw faultOf(flaw, key);
    return { links, beside };
  }

  /** Adds what the stream lacks of a whole, verified chain, if the two are one history. */
  async restore(key: string, lines: SealedLine[]): Promise<Kinship> {
    for (;;) {
      const { links: kept } = await this.dump(key);
      const kin = kinship(lines, kept);
      if (kin !== "longer" || (await this.#extend(key, endOf(key, kept), lines.slice(kept.length)))) return kin;
    }
  }

  async #extend(key: string, after: End, lines: SealedLine[]): Promise<boolean> {
    const values = lines.flatMap(({ body, hash, beside }, n) => {
      return [after.seq + n + 1, body, hash, beside?.field ?? "", beside?.value ?? ""];
    });
    const keys = [key, besideKey(key), ...(this.#endsKey ? [this.#endsKey] : [])];
    return (await this.#redis.call("EVAL", [compareAndAppend, keys.length, ...keys, after.hash, ...values])) === 1;
  }

  /** Folds only what was appended since the last call. A chain begins with its key, so it verifies nowhere else. */
  async #head(key: string): Promise<Head<State>> {
    const cached = this.#heads.get(key);
    const from = cached ?? { state: this.#empty, seq: 0, hash: key };
    const reading = this.#redis.multi().xrange(key, `${from.seq}-0`, "+");
    if (this.#endsKey) reading.hget(this.#endsKey, key);
    const [entries, end] = await repliesTo<[Entries, (string | null)?]>(reading);
    const links = linksOf(entries);
    if (cached && links.shift()?.hash !== cached.hash) {
      this.#heads.delete(key);
      return this.#head(key);
    }
    const { sound, flaw } = verify<Fact>(from, links, readEnd(end));
    if (flaw) throw faultOf(flaw, key);
    const seq = from.seq + links.length;
    const head = { state: this.#fold(from.state, sound), seq, hash: links.at(-1)?.hash ?? from.hash };
    if (seq > 0) this.#heads.set(key, head);
    return head;
  }
}

function besideKey(key: string): string {
  return `${key}:beside`;
}
