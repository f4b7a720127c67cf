import { join } from "node:path";
import type { Logger } from "pino";
import type { Config } from "../src/config/config.ts";
import { RepositoryCache } from "../src/git/repository-cache.ts";
import type { Teardown } from "./teardown.ts";

/** The worker's repository cache. The worker holds the data folder's lock by now. */
export async function openCache(config: Config, log: Logger, _teardown: Teardown): Promise<RepositoryCache> {
  const options = { env: config.gitEnvironment, most: config.FACTORY_CACHED_REPOSITORIES };
  const cache = new RepositoryCache(join(config.FACTORY_DATA, "repositories"), options);
  const repositories = await cache.removeInterrupted();
  if (repositories.length > 0) log.info({ repositories }, "Removed interrupted clones");
  return cache;
}
