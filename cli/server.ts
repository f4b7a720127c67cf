import { Fault } from "../src/core/problem.ts";
import { handleWebhooks } from "../src/server/handlers.ts";
import { healthRoutes } from "../src/server/health.ts";
import { listen } from "../src/server/listen.ts";
import { webhookPath, webhookRoutes } from "../src/server/webhooks.ts";
import type { Foundation } from "./foundation.ts";
import type { Teardown } from "./teardown.ts";

/** Takes webhooks. Returns the address at which it does. */
export async function startServer(foundation: Foundation, teardown: Teardown): Promise<string> {
  const { config, probot, github, redis, log } = foundation;
  handleWebhooks(probot, foundation, await github.botLogin());
  const routes = webhookRoutes(probot).route("/", healthRoutes(redis));
  const { port } = teardown.closing(await listen(routes, config.HOST, config.PORT));
  const url = `http://${config.HOST.includes(":") ? `[${config.HOST}]` : config.HOST}:${port}${webhookPath}`;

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
