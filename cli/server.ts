import { Fault } from "../src/core/problem.ts";
import { connect } from "../src/ledger/connect.ts";
import { Signals } from "../src/ledger/signals.ts";
import { serveDashboard } from "../src/server/dashboard/serve.ts";
import { handleWebhooks } from "../src/server/handlers.ts";
import { healthRoutes } from "../src/server/health.ts";
import { listen } from "../src/server/listen.ts";
import { webhookPath, webhookRoutes } from "../src/server/webhooks.ts";
import type { Foundation } from "./foundation.ts";
import type { Teardown } from "./teardown.ts";

/** Takes webhooks, and serves the dashboard. Returns the address that takes webhooks. */
export async function startServer(foundation: Foundation, teardown: Teardown): Promise<string> {
  const { config, probot, github, redis, log } = foundation;
  if (config.FACTORY_DASHBOARD) await startDashboard(foundation, teardown);
  handleWebhooks(probot, foundation, await github.botLogin());
  const routes = webhookRoutes(probot).route("/", healthRoutes(redis));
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
