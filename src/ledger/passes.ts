import { createHash, randomBytes, randomUUID } from "node:crypto";
import type { Redis } from "ioredis";

/** What setup and the checks hold in place of a grant. It opens private registries, and nothing else. */
interface Pass {
  id: string;
  computer: string;
  repositoryId: number;
  registries: string[];
}

export class Passes {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  async issue(pass: Omit<Pass, "id">, ttlMs: number): Promise<string> {
    const token = `factory_pass_${randomBytes(32).toString("hex")}`;
    await this.#redis.set(keyOf(token), JSON.stringify({ ...pass, id: randomUUID() }), "PX", ttlMs);
    return token;
  }

  async renew(token: string, ttlMs: number): Promise<void> {
    await this.#redis.pexpire(keyOf(token), ttlMs);
  }

  async revoke(token: string): Promise<void> {
    await this.#redis.del(keyOf(token));
  }

  async find(token: string): Promise<Pass | undefined> {
    const stored = await this.#redis.get(keyOf(token));
    return stored ? JSON.parse(stored) : undefined;
  }
}

function keyOf(token: string): string {
  return `factory:pass:${createHash("sha256").update(token).digest("hex")}`;
}
