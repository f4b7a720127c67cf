import { createHash } from "node:crypto";
import type { Redis } from "ioredis";

/** One call to a connected system. It holds no query, header or body. */
interface AccessFact {
  type: "connection.used" | "connection.refused";
  connection: string;
  method: string;
  path: string;
  reason?: string;
}

const keptMs: number = 90 * 24 * 60 * 60 * 1000;

// ARGV: the hash before the first link, the expected hash, then the new body and hash.
const compareAndAppend = `
local last = redis.call("XREVRANGE", KEYS[1], "+", "-", "COUNT", 1)[1]
local head = last and last[2][4] or ARGV[1]
if head ~= ARGV[2] then return head end
redis.call("XADD", KEYS[1], "*", "body", ARGV[3], "hash", ARGV[4])
redis.call("PEXPIRE", KEYS[1], ${keptMs})`;

/** A hash-chained stream for each computer, apart from its target's, since one install makes thousands of calls. */
export class AccessLog {
  readonly #redis: Redis;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** One at a time, so that a burst of calls does not race with itself. */
  record(computer: string, fact: AccessFact): Promise<void> {
    const appended = this.#turn.then(() => this.#append(computer, JSON.stringify({ ...fact, at: Date.now() })));
    this.#turn = appended.catch(() => {});
    return appended;
  }

  /** Each refusal tells the true head. */
  async #append(computer: string, body: string): Promise<void> {
    for (let head: string | null = computer; head;) {
      const hash: string = createHash("sha256").update(`${head}\n${body}`).digest("hex");
      const key = accessKey(computer);
      head = (await this.#redis.eval(compareAndAppend, 1, key, computer, head, body, hash)) as string | null;
    }
  }
}

export function accessKey(computer: string): string {
  return `factory:access:${computer}`;
}
