import type { Logger } from "pino";
import { type App, readApp, storeApp } from "../src/config/app.ts";
import { type Config, webUrlOf } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";
import { nameJobsIn } from "../src/ledger/job-log.ts";
import { listen } from "../src/server/listen.ts";
import { operationsRoutes } from "../src/server/operations.ts";
import { createApp } from "../src/server/setup/create-app.ts";
import { existingApp } from "./existing-app.ts";
import { type Foundation, lay } from "./foundation.ts";
import { startServer } from "./server.ts";
import type { Teardown } from "./teardown.ts";
import { startWorker } from "./worker.ts";

/** The server and a worker in one process. Returns the address that takes webhooks. */
export async function start(config: Config, log: Logger, teardown: Teardown): Promise<string> {
  const foundation = await lay(config, await findApp(config, log), log, teardown);
  const markReady = await observe(foundation, teardown);
  const url = await startServer(foundation, teardown);
  await startWorker(foundation, teardown);
  markReady();
  log.info({ url }, "Factory is ready");
  return url;
}

export async function serve(config: Config, log: Logger, teardown: Teardown): Promise<void> {
  if (!config.REDIS_URL) throw new Fault("redis_url_missing");
  const foundation = await lay(config, await findApp(config, log), log, teardown);
  const markReady = await observe(foundation, teardown);
  const url = await startServer(foundation, teardown);
  markReady();
  log.info({ url }, "Factory is ready");
}

export async function worker(config: Config, log: Logger, teardown: Teardown): Promise<void> {
  if (!config.REDIS_URL) throw new Fault("redis_url_missing");
  const foundation = await lay(config, await existingApp(config), log, teardown);
  const markReady = await observe(foundation, teardown);
  // With bad credentials a worker would take jobs only to fail them.
  await foundation.github.botLogin();
  await startWorker(foundation, teardown);
  markReady();
  log.info("Factory is ready");
}

/** Lets an admin watch this process. Returns what to call once everything has started. */
async function observe({ config, redis, log }: Foundation, teardown: Teardown): Promise<() => void> {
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

/** With no App yet, waits for the admin to create one. */
export async function findApp(config: Config, log: Logger): Promise<App> {
  const app = await readApp(config);
  if (app) return app;

  const page = await createApp({
    port: config.PORT,
    webUrl: webUrlOf(config),
    apiUrl: config.GITHUB_API_URL,
    webhookUrl: config.WEBHOOK_PROXY_URL,
    save: (created) => storeApp(config, created),
    log,
  });
  console.error(`Factory has no GitHub App yet. To create one, open ${page.url}`);
  await page.created;
  await page.close();
  return findApp(config, log);
}
