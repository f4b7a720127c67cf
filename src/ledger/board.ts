import type { Redis } from "ioredis";
import type { Summary } from "../core/summary.ts";

/** A hash of each target's summary, by its id. It is written with the target's receipts. */
export const boardKey = "factory:board";

/** Every target at a glance. */
export class Board {
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
  }

  /** The most recently changed first. */
  async all(): Promise<Summary[]> {
    const rows = await this.#redis.hvals(boardKey);
    return rows.map((row): Summary => JSON.parse(row)).sort((a, b) => b.updatedAt - a.updatedAt);
  }
}
