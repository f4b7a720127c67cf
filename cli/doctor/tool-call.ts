import { randomBytes } from "node:crypto";
import type { Agent } from "../../src/agents/agent.ts";
import { type Computer, places } from "../../src/computers/computer.ts";
import { type Config, lacksModelKey } from "../../src/config/config.ts";
import { usualModel } from "../../src/config/model.ts";
import { Fault } from "../../src/core/problem.ts";
import { apiOf } from "../../src/core/provider.ts";
import type { Grants } from "../../src/ledger/grants.ts";

export const toolCallSeconds = 180;

const tokenBudget = 500_000;
const wordPath = `${places.home}/word`;
const prompt = `This is a test of your tools. Run \`cat ${wordPath}\`, then answer with the word that it printed.`;
const resultSchema = {
  type: "object",
  properties: { word: { type: "string" } },
  required: ["word"],
  additionalProperties: false,
};

/** The word is in no request until the model has called a tool and the tool's output has gone back to it. */
export async function proveToolCall(agent: Agent, computer: Computer, grants: Grants, config: Config): Promise<void> {
  if (lacksModelKey(config, agent.name)) throw new Fault("model_key_missing");
  const [model, effort, api] = [usualModel(config, agent.name), config.FACTORY_EFFORT, apiOf(agent.name)];
  const word = randomBytes(6).toString("hex");
  await computer.write({ [wordPath]: `${word}\n` });

  const attempt = computer.name;
  const token = await grants.issue({ target: attempt, attempt, api, model, tokenBudget }, toolCallSeconds * 1000);
  const signal = AbortSignal.timeout(toolCallSeconds * 1000);
  try {
    const { events } = await agent.start(computer, { prompt, resultSchema, model, effort, token, signal });
    for await (const event of events) {
      if (event.type === "failed") throw new Fault(event.problem.code, event.problem.detail);
      if (event.type !== "answered") continue;
      if (event.text.includes(word)) return;
      throw new Fault("model_made_no_call", `It said: ${event.text.slice(0, 300)}`);
    }
    throw signal.reason;
  } finally {
    await grants.revoke(attempt);
  }
}
