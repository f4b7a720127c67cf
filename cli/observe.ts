import { nameJobsIn } from "../src/ledger/job-log.ts";
import { listen } from "../src/server/listen.ts";
import { operationsRoutes } from "../src/server/operations.ts";
import type { Foundation } from "./foundation.ts";
import type { Teardown } from "./teardown.ts";

/** Lets an admin watch this process. Returns what to call once everything has started. */
export async function observe({ config, redis, log }: Foundation, teardown: Teardown): Promise<() => void> {
  nameJobsIn(log);
  let isServing = false;
  const { FACTORY_METRICS_HOST, FACTORY_METRICS_PORT } = config;
  if (FACTORY_METRICS_PORT !== undefined) {
    const routes = operationsRoutes(redis, () => isServing);
    const { port } = teardown.closing(await listen(routes, FACTORY_METRICS_HOST, FACTORY_METRICS_PORT));
    log.info({ port }, "Metrics are served");
  }
  return () => {
    isServing = true;
    // Added last, so it is the first step of a shutdown.
    teardown.add(() => (isServing = false));
  };
}
