import { join } from "node:path";
import type { Logger } from "pino";
import type { Config } from "../src/config/config.ts";
import { RepositoryCache } from "../src/git/repository-cache.ts";
import type { Teardown } from "./teardown.ts";

/** The worker's repository cache. The worker holds the data folder's lock by now. */
export async function openCache(config: Config, _log: Logger, _teardown: Teardown): Promise<RepositoryCache> {
  return new RepositoryCache(join(config.FACTORY_DATA, "repositories"), { env: config.gitEnvironment });
}
