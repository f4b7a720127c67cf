import { join } from "node:path";
import type { Hono } from "hono";
import { codexPrograms } from "../src/agents/codex/programs.ts";
import type { Computers } from "../src/computers/computer.ts";
import { localComputers } from "../src/computers/local/local-computers.ts";
import type { Config } from "../src/config/config.ts";
import { listen } from "../src/server/listen.ts";
import type { Teardown } from "./teardown.ts";

/** The kind of computers that the deployment has chosen, and the gateway that they call. */
export async function openComputers(config: Config, gateway: Hono, teardown: Teardown): Promise<Computers> {
  const { port } = teardown.closing(await listen(gateway, "127.0.0.1", 0));
  const folder = join(config.FACTORY_DATA, "computers");
  return teardown.closing(localComputers({ folder, gatewayPort: port, programs: codexPrograms() }));
}
