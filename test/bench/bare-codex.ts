import { mkdir, mkdtemp, writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { approve } from "../../playground/model/steps.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { deliveryForm } from "../../src/agents/answer.ts";
import { codexConfig, tokenVariable } from "../../src/agents/codex/config.ts";
import { codexPrograms } from "../../src/agents/codex/programs.ts";
import { readLine } from "../../src/agents/codex/protocol.ts";
import { readConfig } from "../../src/config/config.ts";
import type { Sample } from "./measurement.ts";

export const bareStart = "bare Codex's start";

/** Codex with no Factory around it, from spawn to its first model request. */
export async function bareCodex(scenery: Scenery): Promise<Sample> {
  const { model } = scenery;
  const options = await freshHome(scenery);
  const asked = model.requests.length;
  model.script(approve("Did nothing."));

  const spawned = performance.now();
  const codex = execa("codex", ["app-server", "--strict-config"], { ...options, extendEnv: false });
  const send = (message: object): boolean => codex.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: "initialize", method: "initialize", params: { clientInfo: { name: "bench", version: "1" } } });
  send({ method: "initialized" });
  send({ id: "thread", method: "thread/start", params: {} });

  for await (const line of codex) {
    const message = readLine(line);
    if (message?.method === "turn/completed") codex.stdin.end();
    if (message?.method !== "opened") continue;
    const input = [{ type: "text", text: "Add a greeting" }];
    const params = { threadId: message.threadId, input, outputSchema: deliveryForm.schema };
    send({ id: "turn", method: "turn/start", params });
  }
  return { [bareStart]: model.request(asked + 1).at - spawned };
}

async function freshHome({ folder, model, env }: Scenery): Promise<{ cwd: string; env: Record<string, string> }> {
  const home = await mkdtemp(join(folder, "bare-"));
  const [cwd, codexHome] = [join(home, "workspace"), join(home, ".codex")];
  await Promise.all([mkdir(cwd), mkdir(codexHome)]);

  const { FACTORY_MODEL, FACTORY_EFFORT } = readConfig(env);
  const config = codexConfig({ baseUrl: model.url, model: FACTORY_MODEL, effort: FACTORY_EFFORT });
  await writeFile(join(codexHome, "config.toml"), config);

  const path = [...codexPrograms(), env.PATH].join(delimiter);
  return { cwd, env: { PATH: path, HOME: home, CODEX_HOME: codexHome, [tokenVariable]: model.key } };
}
