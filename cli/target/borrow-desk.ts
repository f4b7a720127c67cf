import { existsSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Config } from "../../src/config/config.ts";
import { startRedis } from "../../src/ledger/embedded-redis.ts";
import type { Teardown } from "../teardown.ts";
import { type Desk, openDesk } from "./desk.ts";

/** A move is made while Factory is down, and its own Redis with it. So that is started for the command's length. */
export async function borrowDesk(config: Config, teardown: Teardown, { create }: { create: boolean }): Promise<Desk> {
  const folder = join(config.FACTORY_DATA, "redis");
  try {
    return await openDesk(config, teardown);
  } catch (error) {
    if (config.REDIS_URL || !(create || existsSync(folder))) throw error;
  }
  await mkdir(config.FACTORY_DATA, { recursive: true, mode: 0o700 });
  teardown.add((await startRedis(folder)).stop);
  return openDesk(config, teardown);
}
