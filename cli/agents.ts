import type { Logger } from "pino";
import type { Agent } from "../src/agents/agent.ts";
import { codex } from "../src/agents/codex/codex.ts";
import type { Computers } from "../src/computers/computer.ts";
import type { Config } from "../src/config/config.ts";

/** The agents that this worker is allowed, and that it finds it can run. */
export async function findAgents(
  _config: Config,
  _computers: Computers,
  _log: Logger,
): Promise<{ agent: Agent; version: string }[]> {
  return [{ agent: codex, version: "" }];
}
