import { once } from "node:events";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import { Fault } from "../core/problem.ts";

/** Fails at once if Redis cannot be reached now. Later, commands wait for it to come back. */
export async function connect(url: string, log: Logger): Promise<Redis> {
  const redis = new Redis(url, { maxRetriesPerRequest: null });
  try {
    await once(redis, "ready");
  } catch (cause) {
    redis.disconnect();
    throw new Fault("redis_unreachable", cause instanceof Error ? cause.message : undefined, { cause });
  }
  redis.on("error", (err) => log.warn({ err }, "Redis cannot be reached"));
  return redis;
}
