import type { Redis } from "ioredis";
import type { Config } from "../../src/config/config.ts";
import { findRedis, tellOfOutages } from "../find-redis.ts";
import { type Output, terminal } from "../output.ts";
import type { Teardown } from "../teardown.ts";

/** All that a command on Factory's records needs. There is no App in it, and no worker. */
export interface Desk extends Output {
  config: Config;
  redis: Redis;
  teardown: Teardown;
}

export interface Format {
  json?: boolean;
}

export async function openDesk(config: Config, teardown: Teardown): Promise<Desk> {
  const { redis } = await findRedis(config, teardown);
  teardown.add(() => redis.disconnect());
  teardown.add(tellOfOutages(redis));
  return { ...terminal, config, redis, teardown };
}
