import { type App, readApp } from "../src/config/app.ts";
import type { Config } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";

export async function existingApp(config: Config): Promise<App> {
  const app = await readApp(config);
  if (!app) throw new Fault("app_missing");
  return app;
}
