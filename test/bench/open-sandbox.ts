import { setTimeout } from "node:timers/promises";
import { Server } from "../../src/computers/open-sandbox/server.ts";
import { readConfig } from "../../src/config/config.ts";
import { realServer } from "../support/open-sandbox/real-server.ts";
import { measurement as delivery } from "./delivery.ts";
import { atMost, type Measurement } from "./measurement.ts";

if (!realServer) throw new Error("Set OPEN_SANDBOX_URL and OPEN_SANDBOX_API_KEY to a server on this machine's Docker.");
const { url, apiKey, image, gatewayName, gatewayHost } = realServer;
const gatewayUrl = `http://${gatewayName}:8787`;

const bareCreate = "bare create";
const firstRequest = "label to first model request";
const difference = "more than a bare create";
const releaseMs = 60_000;

/** The same deliveries, on a real server. They take turns with a bare sandbox. */
export const measurement: Measurement = {
  inputs: delivery.inputs,
  figures: [
    { name: bareCreate },
    { name: firstRequest, baseline: bareCreate },
    { name: difference, targets: { small: atMost(750) } },
    { name: "agent end to pull request" },
  ],
  rounds: 7,
  warmsUp: true,
  settings: {
    OPEN_SANDBOX_URL: url,
    OPEN_SANDBOX_API_KEY: apiKey,
    FACTORY_IMAGE: image,
    FACTORY_GATEWAY_URL: gatewayUrl,
    FACTORY_GATEWAY_HOST: gatewayHost,
  },
  async prepare(deployment, size) {
    const { APP_ID, FACTORY_COMPUTER_CPUS: cpus, FACTORY_COMPUTER_MEMORY_MB: memoryMb } = readConfig(deployment.env);
    const server = new Server({ url, apiKey, image, gatewayUrl, cpus, memoryMb, deployment: `${APP_ID}` });
    process.once("beforeExit", () => dropSnapshots(server));
    const deliver = await delivery.prepare(deployment, size);
    return async () => {
      const bare = await timeBareCreate(server);
      const sample = await deliver();
      await untilReleased(server, `${APP_ID}`);
      if (size === "large" && (await server.snapshots.usable()).length === 0) throw new Error("Nothing was kept.");
      return { ...sample, [bareCreate]: bare, [difference]: sample[firstRequest] - bare };
    };
  },
};

/** With a computer's image, limits and network policy, until its execd answers. */
async function timeBareCreate(server: Server): Promise<number> {
  const began = performance.now();
  const sandbox = await server.create({ metadata: {}, targets: [gatewayName], seconds: 60 });
  await server.execd(sandbox).ready();
  const taken = performance.now() - began;
  await server.remove(sandbox.id);
  return taken;
}

async function dropSnapshots({ snapshots }: Server): Promise<void> {
  await snapshots.drop((await snapshots.usable()).map(({ key }) => key));
}

/** A removal would slow the next create. */
async function untilReleased(server: Server, deployment: string): Promise<void> {
  const deadline = Date.now() + releaseMs;
  while ((await server.find({ "factory.deployment": deployment })).length > 0) {
    if (Date.now() > deadline) throw new Error("A computer was not released.");
    await setTimeout(200);
  }
  // Its egress sidecar is not listed, and goes after it.
  await setTimeout(1000);
}
