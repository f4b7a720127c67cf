import { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { silent } from "../../cli/silent.ts";
import { connect } from "../../src/ledger/connect.ts";
import { Queues, queuePrefix } from "../../src/ledger/queues.ts";
import type { Deployment } from "./deployment.ts";

interface Records {
  redis: Redis;
  queues: Queues;
  /** BullMQ's own view of one queue. */
  queue(name: string): Queue;
}

/** Lends the deployment's Redis. Factory uses database 0, so no worker sees what is put in another. */
export async function withRedis<T>(
  { redisUrl }: Deployment,
  use: (records: Records) => Promise<T>,
  database = 0,
): Promise<T> {
  const redis = await connect(redisUrl, silent);
  try {
    await redis.select(database);
    const queue = (name: string) => new Queue(name, { connection: redis, prefix: queuePrefix });
    return await use({ redis, queues: new Queues(redis, silent), queue });
  } finally {
    await redis.quit();
  }
}
