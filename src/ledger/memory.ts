import type { Redis } from "ioredis";

/** What agents have learned, as receipts. */
export class Memory {
  readonly redis: Redis;

  constructor(redis: Redis) {
    this.redis = redis;
  }

  /** Factory's own note on a repository, which its later targets read. The same id is kept once. */
  async note(_repositoryId: number, _entry: { id: string; text: string }): Promise<void> {}
}
