import type { Redis } from "ioredis";
import { changesChannel } from "./signals.ts";

const entriesKept = 500;
const entryLength = 8000;
/** By then the whole log is among the attempt's artifacts. */
const keptSeconds = 3600;

interface Output {
  /** Pass the last one to `since` to get what follows. */
  cursor: string;
  text: string;
}

/** The end of each live attempt's output. It is not receipts, and may be lost. */
export class Live {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** The text must have been redacted. Signals' watchers of `liveSubject(attempt)` hear of it. */
  async add(attempt: string, text: string): Promise<void> {
    const key = liveSubject(attempt);
    const kept = text.length > entryLength ? `…${text.slice(-entryLength)}` : text;
    await this.#redis
      .multi()
      .xadd(key, "MAXLEN", "~", entriesKept, "*", "text", kept.endsWith("\n") ? kept : `${kept}\n`)
      .expire(key, keptSeconds)
      .publish(changesChannel, key)
      .exec();
  }

  /** Before the output is read again from its beginning. */
  async clear(attempt: string): Promise<void> {
    await this.#redis.xtrim(liveSubject(attempt), "MAXLEN", 0);
  }

  async since(attempt: string, cursor = "0"): Promise<Output[]> {
    const entries = await this.#redis.xrange(liveSubject(attempt), `(${cursor}`, "+");
    return entries.map(([id, [, text = ""]]) => ({ cursor: id, text }));
  }
}

export function liveSubject(attempt: string): string {
  return `factory:live:${attempt}`;
}
