import { createHash } from "node:crypto";
import { join } from "node:path";
import type { Hono } from "hono";
import type { Computers } from "../src/computers/computer.ts";
import { localComputers } from "../src/computers/local/local-computers.ts";
import type { Config } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";
import { listen } from "../src/server/listen.ts";
import { agentPrograms } from "./agents.ts";
import { readIdentity } from "./identity.ts";
import type { Teardown } from "./teardown.ts";

/** For what comes before and after an attempt's own time: checking out, and collecting. */
const marginSeconds = 900;

/**
 * The kind of computers that the deployment has chosen, and the gateway that they call, if this process is to serve it.
 * `deployment` marks its computers on a server that others may share.
 */
export async function openComputers(
  config: Config,
  gateway: Hono | undefined,
  teardown: Teardown,
  deployment: string = deploymentOf(config),
): Promise<Computers> {
  const url = config.OPEN_SANDBOX_URL;
  if (!url) return teardown.closing(await openLocal(config, gateway, teardown, deployment));

  const apiKey = required(config, "OPEN_SANDBOX_API_KEY");
  const { origin: gatewayUrl, port } = new URL(required(config, "FACTORY_GATEWAY_URL"));
  const gatewayPort = config.FACTORY_GATEWAY_PORT || Number(port);
  if (gateway) teardown.closing(await listen(gateway, config.FACTORY_GATEWAY_HOST, gatewayPort));

  const { openSandboxComputers } = await import("../src/computers/open-sandbox/open-sandbox-computers.ts");
  return teardown.closing(
    openSandboxComputers({
      url,
      apiKey,
      deployment,
      gatewayUrl,
      image: config.FACTORY_IMAGE,
      cpus: config.FACTORY_COMPUTER_CPUS,
      memoryMb: config.FACTORY_COMPUTER_MEMORY_MB,
      lifeSeconds: config.FACTORY_ATTEMPT_SECONDS + config.FACTORY_KEEP_SECONDS + marginSeconds,
    }),
  );
}

async function openLocal(
  config: Config,
  gateway: Hono | undefined,
  teardown: Teardown,
  deployment: string,
): Promise<Computers> {
  const listening = gateway && teardown.closing(await listen(gateway, "127.0.0.1", 0));
  const folder = join(config.FACTORY_DATA, "computers");
  const owner = { deployment, worker: (await readIdentity(config.FACTORY_DATA)) ?? "" };
  return localComputers({ folder, owner, gatewayPort: listening?.port, programs: agentPrograms(config) });
}

function deploymentOf({ APP_ID, FACTORY_DATA }: Config): string {
  return APP_ID ? `${APP_ID}` : createHash("sha256").update(FACTORY_DATA).digest("hex").slice(0, 16);
}

function required(config: Config, name: "OPEN_SANDBOX_API_KEY" | "FACTORY_GATEWAY_URL"): string {
  const value = config[name];
  if (!value) throw new Fault("environment_invalid", `${name}: must be set when OPEN_SANDBOX_URL is`);
  return value;
}
