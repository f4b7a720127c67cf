import { randomBytes } from "node:crypto";
import { z } from "zod";
import type { Choices } from "./choices.ts";
import { type Manifest, readManifest } from "./manifest.ts";

export interface AppCredentials {
  id: number;
  slug: string;
  privateKey: string;
  webhookSecret: string;
}

export interface CreatedApp {
  credentials: AppCredentials;
  installUrl: string;
}

const Conversion = z.object({
  id: z.number(),
  slug: z.string(),
  html_url: z.url(),
  pem: z.string().min(1),
  webhook_secret: z.string().min(1),
});

/** Where the admin's browser posts the manifest. */
export function registrationUrl(webUrl: string, { organisation }: Choices, state: string): string {
  const owner = organisation ? `/organizations/${organisation}` : "";
  return `${webUrl}${owner}/settings/apps/new?state=${state}`;
}

export function completeManifest({ webhookUrl }: Choices, redirectUrl: string): Manifest {
  const manifest = readManifest();
  return {
    ...manifest,
    // No two Apps on GitHub may have the same name.
    name: `${manifest.name} ${randomBytes(3).toString("hex")}`,
    url: new URL(webhookUrl).origin,
    hook_attributes: { url: webhookUrl },
    redirect_url: redirectUrl,
  };
}

/** Trades the code that GitHub sent back for the App's credentials. A code works once. */
export async function redeem(apiUrl: string, code: string): Promise<CreatedApp> {
  const response = await fetch(`${apiUrl}/app-manifests/${encodeURIComponent(code)}/conversions`, {
    method: "POST",
    headers: { accept: "application/vnd.github+json", "user-agent": "factory" },
    signal: AbortSignal.timeout(30_000),
  });
  if (!response.ok) throw new Error(`GitHub answered ${response.status}. Its code works once, and for one hour.`);

  const app = Conversion.parse(await response.json());
  return {
    credentials: { id: app.id, slug: app.slug, privateKey: app.pem, webhookSecret: app.webhook_secret },
    installUrl: `${app.html_url}/installations/new`,
  };
}
