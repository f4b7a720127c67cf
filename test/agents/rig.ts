import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { onTestFinished } from "vitest";
import type { ScriptedModel } from "../../playground/model/scripted-model.ts";
import type { Agent, AgentEvent } from "../../src/agents/agent.ts";
import { deliveryForm } from "../../src/agents/answer.ts";
import { codex } from "../../src/agents/codex/codex.ts";
import { codexPrograms } from "../../src/agents/codex/programs.ts";
import type { Computer } from "../../src/computers/computer.ts";
import { localComputers } from "../../src/computers/local/local-computers.ts";
import { apiOf } from "../../src/core/provider.ts";
import { createGateway } from "../../src/gateway/gateway.ts";
import { searchRoutes } from "../../src/gateway/model/search.ts";
import type { Grants } from "../../src/ledger/grants.ts";
import { listenerOf } from "../../src/server/listen.ts";
import { makeCheckout } from "../computers/repository.ts";
import { aGrant, listen, providerOf } from "../gateway/rig.ts";

export function gatewayTo(model: ScriptedModel, grants: Grants) {
  const parts = { grants, provider: providerOf(model) };
  const anthropic = { baseUrl: model.origin, key: model.key, header: "x-api-key" };
  return createGateway({ ...parts, anthropic, log: pino({ level: "silent" }), routes: { "/v1": searchRoutes(parts) } });
}

export interface Subject {
  agent: Agent;
  programs: string[];
}

/** A real local computer whose gateway leads to the scripted model. */
export async function setUp(
  grants: Grants,
  model: ScriptedModel,
  { agent = codex, tokenBudget = 1_000_000, programs = codexPrograms(), webSearch = false, env = {} } = {},
) {
  const folder = await mkdtemp(join(tmpdir(), "factory-"));
  const gateway = await listen(listenerOf(gatewayTo(model, grants)));
  const computers = localComputers({ folder: join(folder, "computers"), gatewayPort: gateway.port, programs });
  const checkout = await makeCheckout(join(folder, "repository"));
  const computer = await computers.create({ name: "attempt", checkout, allowedHosts: [] });
  const stop = new AbortController();
  onTestFinished(async () => {
    stop.abort();
    await computer.release();
    await computers.close();
    await rm(folder, { recursive: true });
  });

  const api = apiOf(agent.name);
  const grant = aGrant({ tokenBudget, webSearch, api, ...(api === "messages" && { model: "claude-opus-5-6" }) });
  const token = await grants.issue(grant, 60_000);

  const withEnv: Computer = Object.create(computer, {
    start: { value: (name: string, command: string, own = {}) => computer.start(name, command, { ...env, ...own }) },
    run: { value: computer.run.bind(computer) },
    read: { value: computer.read.bind(computer) },
    attach: { value: computer.attach.bind(computer) },
    write: { value: computer.write.bind(computer) },
    gatewayUrl: { value: computer.gatewayUrl },
  });

  async function start(prompt = "Add a greeting", images: string[] = [], resumed?: string) {
    const brief = {
      prompt,
      images,
      resultSchema: deliveryForm.schema,
      model: grant.model,
      effort: "high",
      webSearch,
      token,
      signal: stop.signal,
    };
    const { say, events, session } = await (resumed
      ? agent.resume(withEnv, brief, resumed)
      : agent.start(withEnv, brief));
    const reader = events[Symbol.asyncIterator]();
    const seen: AgentEvent[] = [];

    /** Reads on to the first such event: by default, the end of the turn. Undefined if the events end first. */
    async function next(wanted = (event: AgentEvent) => event.type === "answered" || event.type === "failed") {
      for (let read = await reader.next(); !read.done; read = await reader.next()) {
        seen.push(read.value);
        if (wanted(read.value)) return read.value;
      }
      return undefined;
    }
    return { say, events, session, next, seen };
  }

  return { computer, attempt: grant.attempt, stop, start };
}
