import {
  appClient,
  checkApp,
  checkInstallation,
  readInstallations,
  readRegistration,
} from "../../src/github/permissions-check.ts";
import { readManifest } from "../../src/server/setup/manifest.ts";
import { existingApp } from "../existing-app.ts";
import type { Examination } from "./examination.ts";

export async function examineApp({ checks, config, log }: Examination): Promise<void> {
  const accepted = await checks.run("App credentials", async () => {
    const client = await appClient(await existingApp(config), config.GITHUB_API_URL, log);
    return { client, registration: await readRegistration(client) };
  });
  if (!accepted) return checks.skip("App permissions and installations", "the App's credentials");

  const { default_permissions: permissions, default_events: events } = readManifest();
  await checks.run("App permissions and events", () => checkApp(accepted.registration, { permissions, events }));

  const installations = await checks.run("App is installed", () => readInstallations(accepted.client));
  for (const installation of installations ?? []) {
    await checks.run(`Installation on ${installation.account}`, () =>
      checkInstallation(installation, { permissions, events }),
    );
  }
}
