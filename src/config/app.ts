import { createPrivateKey } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { Fault } from "../core/problem.ts";
import type { Config } from "./config.ts";

const App = z.object({ id: z.int(), privateKey: z.string(), webhookSecret: z.string().min(1) });

/** The GitHub App's credentials. */
export type App = z.infer<typeof App>;

/** From the environment, else from the data folder. Undefined if there is no App yet. */
export async function readApp(config: Config): Promise<App | undefined> {
  const { APP_ID: id, PRIVATE_KEY, PRIVATE_KEY_PATH, WEBHOOK_SECRET: webhookSecret } = config;
  if (!id && !PRIVATE_KEY && !PRIVATE_KEY_PATH && !webhookSecret) return readStored(fileOf(config));

  if (!id) throw new Fault("app_incomplete", "APP_ID is not set.");
  // Probot would fall back to a secret that everyone knows.
  if (!webhookSecret) throw new Fault("app_incomplete", "WEBHOOK_SECRET is not set.");
  return { id, webhookSecret, privateKey: await readKey(config) };
}

export async function storeApp(config: Config, app: App): Promise<void> {
  await mkdir(config.FACTORY_DATA, { recursive: true, mode: 0o700 });
  await writeFile(fileOf(config), JSON.stringify(App.parse(app), null, 2), { mode: 0o600, flush: true });
}

async function readKey({ PRIVATE_KEY, PRIVATE_KEY_PATH }: Config): Promise<string> {
  if (!PRIVATE_KEY && !PRIVATE_KEY_PATH)
    throw new Fault("app_incomplete", "Neither PRIVATE_KEY nor PRIVATE_KEY_PATH is set.");
  try {
    const pem = PRIVATE_KEY?.replaceAll("\\n", "\n") ?? (await readFile(PRIVATE_KEY_PATH ?? ""));
    return createPrivateKey(pem).export({ type: "pkcs8", format: "pem" }).toString();
  } catch (cause) {
    const name = PRIVATE_KEY ? "PRIVATE_KEY" : "PRIVATE_KEY_PATH";
    throw new Fault("environment_invalid", `${name}: must give the App's private key, as the .pem file from GitHub`, {
      cause,
    });
  }
}

async function readStored(file: string): Promise<App | undefined> {
  if (!existsSync(file)) return undefined;
  try {
    return App.parse(JSON.parse(await readFile(file, "utf8")));
  } catch {
    // The parser's error would quote the key.
    throw new Fault("app_incomplete", `${file} cannot be read, or lacks an id, a privateKey or a webhookSecret.`);
  }
}

function fileOf(config: Config): string {
  return join(config.FACTORY_DATA, "app.json");
}
