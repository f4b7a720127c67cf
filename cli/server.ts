import type { Logger } from "pino";
import type { Config } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";
import { connect } from "../src/ledger/connect.ts";
import { Signals } from "../src/ledger/signals.ts";
import { serveDashboard } from "../src/server/dashboard/serve.ts";
import { handleWebhooks } from "../src/server/handlers.ts";
import { healthRoutes } from "../src/server/health.ts";
import { listen, listenerOf } from "../src/server/listen.ts";
import { webhookListener, webhookPath } from "../src/server/webhooks.ts";
import { findApp } from "./find-app.ts";
import { type Foundation, lay } from "./foundation.ts";
import { observe } from "./observe.ts";
import type { Teardown } from "./teardown.ts";

export async function serve(config: Config, log: Logger, teardown: Teardown): Promise<void> {
  if (!config.REDIS_URL) throw new Fault("redis_url_missing");
  const foundation = await lay(config, await findApp(config, log), log, teardown);
  const markReady = await observe(foundation, teardown);
  const url = await startServer(foundation, teardown);
  markReady();
  log.info({ url }, "Factory is ready");
}

/** Takes webhooks, and serves the dashboard. Returns the address that takes webhooks. */
export async function startServer(foundation: Foundation, teardown: Teardown): Promise<string> {
  const { config, probot, github, redis, log } = foundation;
  if (config.FACTORY_DASHBOARD) await startDashboard(foundation, teardown);
  handleWebhooks(probot, foundation, await github.botLogin());
  const routes = webhookListener(probot, listenerOf(healthRoutes(redis)));
  const { origin } = teardown.closing(await listen(routes, config.HOST, config.PORT));
  const url = origin + webhookPath;

  if (config.WEBHOOK_PROXY_URL) {
    const { default: Smee } = await import("smee-client");
    const relay = new Smee({ source: config.WEBHOOK_PROXY_URL, target: url, logger: log.child({ name: "relay" }) });
    teardown.add(() => relay.stop());
    await relay.start().catch((cause: Error) => {
      throw new Fault("environment_invalid", `WEBHOOK_PROXY_URL: the relay cannot be reached. ${cause.message}`, {
        cause,
      });
    });
  }
  return url;
}

async function startDashboard(foundation: Foundation, teardown: Teardown): Promise<void> {
  const { config, redisUrl, log } = foundation;
  const subscriber = await connect(redisUrl, log);
  teardown.add(() => subscriber.disconnect());
  const signals = await Signals.overhear(subscriber);
  const { origin } = teardown.closing(await serveDashboard(config, { ...foundation, signals }));
  log.info({ url: origin }, "The dashboard is ready");
}
