import { readFileSync } from "node:fs";
import { pino } from "pino";
import { expect, onTestFinished, test } from "vitest";
import { findAgents } from "../../cli/agents.ts";
import { openComputers } from "../../cli/open-computers.ts";
import { openSecrets } from "../../cli/secrets.ts";
import { Teardown } from "../../cli/teardown.ts";
import { claudePrograms, claudeVersion } from "../../src/agents/claude/programs.ts";
import { readConfig } from "../../src/config/config.ts";
import { startOpenSandbox } from "../support/open-sandbox/stand-in.ts";

async function find(environment: Record<string, string>) {
  const teardown = new Teardown();
  onTestFinished(() => teardown.run());
  const config = readConfig(environment);
  const computers = await openComputers(config, undefined, teardown);
  const found = await findAgents(config, computers, pino({ level: "silent" }));
  return found.map(({ agent, version }) => `${agent.name} ${version}`).join(", ");
}

test.for([
  [{ OPENAI_API_KEY: "key" }, /^codex [\d.]+, pi [\d.]+$/],
  [{ ANTHROPIC_API_KEY: "key" }, /^claude [\d.]+$/],
  [{ OPENAI_API_KEY: "key", ANTHROPIC_API_KEY: "key", FACTORY_AGENTS: "Pi , claude" }, /^claude [\d.]+, pi [\d.]+$/],
] as const)("a worker with %o has %s", async ([environment, agents]) => {
  expect(await find(environment)).toMatch(agents);
});

test("on OpenSandbox, a worker has the agents that their images can run", async () => {
  const server = await startOpenSandbox({ images: { full: { programs: claudePrograms() }, bare: { programs: [] } } });
  onTestFinished(() => server.close());
  const sandbox = { OPEN_SANDBOX_URL: server.url, OPEN_SANDBOX_API_KEY: server.apiKey };
  const keys = { OPENAI_API_KEY: "key", ANTHROPIC_API_KEY: "key", FACTORY_GATEWAY_URL: "http://gateway.test:1" };

  const found = await find({ ...sandbox, ...keys, FACTORY_IMAGE: "bare", FACTORY_CLAUDE_IMAGE: "full" });

  expect(found).toBe(`claude ${claudeVersion}`);
});

test("an unknown agent is refused", () => {
  expect(() => readConfig({ FACTORY_AGENTS: "codex,clod" })).toThrow(/FACTORY_AGENTS: .*codex, claude, pi/);
});

test("Anthropic's key is a secret", async () => {
  const secrets = await openSecrets(readConfig({ ANTHROPIC_API_KEY: "a-key-of-no-known-shape" }));
  expect(secrets.redact("It is a-key-of-no-known-shape.")).not.toContain("known-shape");
});

test.for(["scripts/agents.sh", "sandbox-templates/claude/Dockerfile"])("%s pins the same Claude Code", (path) => {
  expect(readFileSync(path, "utf8")).toContain(claudeVersion);
});
