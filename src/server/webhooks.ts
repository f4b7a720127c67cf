import { setTimeout } from "node:timers/promises";
import type { EmitterWebhookEvent } from "@octokit/webhooks";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import type { Probot } from "probot";

export const webhookPath = "/api/github/webhooks";

/** GitHub sends nothing larger. */
const maxBytes = 25 * 1024 * 1024;

/** Redis holds commands while it is away. GitHub should hear of a failure long before its own ten seconds are up. */
const patienceMs = 1500;

export function webhookRoutes(probot: Probot): Hono {
  return new Hono().post(webhookPath, bodyLimit({ maxSize: maxBytes }), async (context) => {
    const { "x-github-delivery": id, "x-github-event": name, "x-hub-signature-256": signature } = context.req.header();
    const payload = await context.req.text();
    if (!id || !name || !signature || !payload || !(await probot.webhooks.verify(payload, signature))) {
      return context.text("This is not a webhook that was signed with the App's secret.", 400);
    }

    const settled = new AbortController();
    const taken = await Promise.race([
      probot.receive({ id, name, payload: JSON.parse(payload) } as EmitterWebhookEvent).then(
        () => true,
        () => false,
      ),
      setTimeout(patienceMs, false, { signal: settled.signal }),
    ]);
    settled.abort();
    return taken ? context.text("Accepted", 202) : context.text("Factory could not queue this webhook.", 503);
  });
}
