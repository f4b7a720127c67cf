// Serves the set-up page until there is a GitHub App, then exits, so that compose can start the rest.
import { pino } from "pino";
import { readApp, storeApp } from "../dist/src/config/app.js";
import { readConfig, readEnvironment, webUrlOf } from "../dist/src/config/config.js";
import { Fault } from "../dist/src/core/problem.js";
import { createApp } from "../dist/src/server/setup/create-app.js";

try {
  const config = readConfig(readEnvironment());
  if (await readApp(config)) process.exit(0);

  const page = await createApp({
    port: config.PORT,
    webUrl: webUrlOf(config),
    apiUrl: config.GITHUB_API_URL,
    webhookUrl: config.WEBHOOK_PROXY_URL,
    save: (app) => storeApp(config, app),
    log: pino({ level: config.LOG_LEVEL }),
  });
  console.error(`Factory has no GitHub App yet. To create one, open ${page.url}`);
  await page.created;
  await page.close();
} catch (error) {
  console.error(error instanceof Fault ? error.message : error);
  process.exit(1);
}
