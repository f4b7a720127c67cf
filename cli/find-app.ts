import type { Logger } from "pino";
import { type App, readApp, storeApp } from "../src/config/app.ts";
import { type Config, webUrlOf } from "../src/config/config.ts";

/** With no App yet, waits for the admin to create one. */
export async function findApp(config: Config, log: Logger): Promise<App> {
  const app = await readApp(config);
  if (app) return app;

  const { createApp } = await import("../src/server/setup/create-app.ts");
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
