import type { Logger } from "pino";
import type { Config } from "../src/config/config.ts";
import { findApp } from "./find-app.ts";
import { lay } from "./foundation.ts";
import { observe } from "./observe.ts";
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
