import { randomBytes } from "node:crypto";
import type { Logger } from "pino";
import type { Agent } from "../src/agents/agent.ts";
import { claude } from "../src/agents/claude/claude.ts";
import { claudePrograms, claudeVersion } from "../src/agents/claude/programs.ts";
import { codex } from "../src/agents/codex/codex.ts";
import { codexPrograms, codexVersion } from "../src/agents/codex/programs.ts";
import { pi } from "../src/agents/pi/pi.ts";
import { piPrograms, piVersion } from "../src/agents/pi/programs.ts";
import type { Computers } from "../src/computers/computer.ts";
import { type Config, lacksModelKey } from "../src/config/config.ts";
import { imageOf } from "../src/config/image.ts";
import { type AgentName, agentNames } from "../src/core/agent-choice.ts";
import { Fault } from "../src/core/problem.ts";

interface FoundAgent {
  agent: Agent;
  /** Empty if it was not asked for. */
  version: string;
}

/** `programs` finds only the pinned version, so on the host nothing has to be started to learn it. */
const known: Record<AgentName, { agent: Agent; programs(): string[]; version(): string }> = {
  codex: { agent: codex, programs: codexPrograms, version: codexVersion },
  claude: { agent: claude, programs: claudePrograms, version: () => claudeVersion },
  pi: { agent: pi, programs: piPrograms, version: () => piVersion },
};

/** The agents that this worker is allowed, and that it finds it can run. */
export async function findAgents(config: Config, computers: Computers, log: Logger): Promise<FoundAgent[]> {
  const present = allowed(config).filter((name) =>
    config.OPEN_SANDBOX_URL ? imageOf(config, name) : programsOf(name).length > 0,
  );
  const keyed = present.filter((name) => !lacksModelKey(config, name));
  // With no key at all the worker still takes tasks, so that each issue says what is missing.
  const names = keyed.length > 0 ? keyed : present;

  async function probe(name: AgentName): Promise<FoundAgent[]> {
    const { agent, version } = known[name];
    if (!config.OPEN_SANDBOX_URL) return [{ agent, version: version() }];
    // A probe costs a computer, which the usual deployment's start should not wait for.
    if (names.join() === "codex") return [{ agent, version: "" }];
    try {
      return [{ agent, version: await versionIn(computers, name, imageOf(config, name)) }];
    } catch (err) {
      log.warn({ err, agent: name }, "An agent's image cannot run it, so this worker takes none of its tasks");
      return [];
    }
  }

  const found = (await Promise.all(names.map(probe))).flat();
  if (found.length > 0) return found;
  throw new Fault("agent_missing", `This worker can run none of these: ${config.FACTORY_AGENTS.join(", ")}.`);
}

/** The folders that a local computer needs for every agent that is allowed and installed. */
export function agentPrograms(config: Config): string[] {
  return allowed(config).flatMap(programsOf);
}

function allowed({ FACTORY_AGENTS }: Config): AgentName[] {
  return agentNames.filter((name) => FACTORY_AGENTS.includes(name));
}

function programsOf(name: AgentName): string[] {
  try {
    return known[name].programs();
  } catch (error) {
    if (error instanceof Fault) return [];
    throw error;
  }
}

async function versionIn(computers: Computers, agent: AgentName, image: string | undefined): Promise<string> {
  const name = `find-${agent}-${randomBytes(4).toString("hex")}`;
  const computer = await computers.create({ name, image, checkout: undefined, allowedHosts: [] });
  try {
    const { code, output } = await computer.run(`${agent} --version`, { timeoutMs: 60_000 });
    const version = code === 0 && /\d+\.\d+\.\d+/.exec(output)?.[0];
    if (!version) throw new Fault("agent_missing", `${image}: ${output.slice(-300)}`);
    return version;
  } finally {
    await computer.release();
  }
}
