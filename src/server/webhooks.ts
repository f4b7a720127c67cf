import type { IncomingMessage, RequestListener } from "node:http";
import type { EmitterWebhookEvent } from "@octokit/webhooks";
import type { Probot } from "probot";

export const webhookPath = "/api/github/webhooks";

/** GitHub sends nothing larger. */
const maxBytes = 25 * 1024 * 1024;

/** Redis holds commands while it is away. GitHub should hear of a failure long before its own ten seconds are up. */
const patienceMs = 1500;

const answers = {
  202: "Accepted",
  400: "This is not a webhook that was signed with the App's secret.",
  413: "This is larger than any webhook.",
  503: "Factory could not queue this webhook.",
};
type Status = keyof typeof answers;

/** Not a route of Hono's, since a web `Request` and its streams cost more than all else that a webhook needs. */
export function webhookListener(probot: Probot, otherwise: RequestListener): RequestListener {
  return async (request, response) => {
    if (request.method !== "POST" || request.url?.split("?")[0] !== webhookPath) return otherwise(request, response);
    const status = await take(probot, request).catch((): Status => 400);
    response.writeHead(status, { "content-type": "text/plain" }).end(answers[status]);
  };
}

/** It throws if the body breaks off, or is not JSON. */
async function take(probot: Probot, request: IncomingMessage): Promise<Status> {
  const { "x-github-delivery": id, "x-github-event": name, "x-hub-signature-256": signature } = request.headers;
  const payload = await readBody(request);
  if (payload === undefined) return 413;
  if (!id || !name || !signature || !payload || !(await probot.webhooks.verify(payload, `${signature}`))) return 400;

  const event = { id, name, payload: JSON.parse(payload) } as EmitterWebhookEvent;
  return new Promise((answer) => {
    const timer = setTimeout(answer, patienceMs, 503);
    probot
      .receive(event)
      .then(
        () => answer(202),
        () => answer(503),
      )
      .finally(() => clearTimeout(timer));
  });
}

/** Undefined as soon as it is known to be too large. The rest is then thrown away as it comes. */
function readBody(request: IncomingMessage): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > maxBytes) return resolve(undefined);
    const chunks: Buffer[] = [];
    let bytes = 0;
    request.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > maxBytes) resolve(undefined);
      else chunks.push(chunk);
    });
    request.on("end", () => resolve(Buffer.concat(chunks).toString())).on("error", reject);
  });
}
