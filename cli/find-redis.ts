import { join } from "node:path";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import type { Config } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";
import { connect } from "../src/ledger/connect.ts";
import { openSocket } from "../src/ledger/redis-socket.ts";
import type { Teardown } from "./teardown.ts";

/** All that `connect` uses of a logger. A real one takes long to load, and `factory status` must be quick. */
const silent: Pick<Logger, "warn"> = { warn: () => {} };

/** Connects to the Redis of `REDIS_URL`, or else to the one that `factory start` runs. */
export async function findRedis(config: Config, teardown: Teardown): Promise<{ url: string; redis: Redis }> {
  if (config.REDIS_URL) return { url: config.REDIS_URL, redis: await connect(config.REDIS_URL, silent) };
  const folder = join(config.FACTORY_DATA, "redis");
  try {
    const { url } = teardown.closing(await openSocket(folder));
    return { url, redis: await connect(url, silent) };
  } catch (cause) {
    throw new Fault("not_running", `REDIS_URL is not set, and no Redis answers in ${folder}.`, { cause });
  }
}

/** Returns the function that ends the telling. */
export function tellOfOutages(redis: Redis): () => void {
  const lost = (): void => console.error("Factory's Redis has gone away. Waiting for it to come back.");
  redis.once("close", lost).on("ready", () => {
    console.error("Factory's Redis is back.");
    redis.once("close", lost);
  });
  return () => redis.off("close", lost);
}
