import { request } from "undici";
import { say } from "../../playground/model/steps.ts";
import { Grants } from "../../src/ledger/grants.ts";
import { atMost, type Figure, type Measurement } from "./measurement.ts";
import { portsOf } from "./ports.ts";
import { withRedis } from "./redis.ts";

const bytes = { small: 10_000, large: 1_000_000 };
const grant = { target: "1-1", attempt: "1-1-1-1", model: "scripted", tokenBudget: 1e12 };
const reply = "Hello";

const straight: Figure = { name: "first byte from the model" };
const through: Figure = { name: "first byte through the gateway", baseline: straight.name };
const added: Figure = { name: "delay that the gateway adds", targets: { small: atMost(5), large: atMost(5) } };

/** One streamed request, sent in turns to the scripted model and to the worker's gateway. */
export const measurement: Measurement = {
  inputs: { small: "a conversation of 10 kB", large: "a conversation of 1 MB" },
  figures: [straight, through, added],
  rounds: 101,
  warmsUp: true,
  async prepare(deployment, size) {
    const { model, pids } = deployment;
    model.otherwise(() => [say(reply)]);
    const token = await withRedis(deployment, ({ redis }) => new Grants(redis).issue(grant, 3_600_000));
    const gateway = `http://127.0.0.1:${portsOf(pids.worker)[0]}/v1`;
    const body = conversation(bytes[size]);
    return async () => {
      const direct = await firstByte(model.url, model.key, body);
      const relayed = await firstByte(gateway, token, body);
      if (model.requests.splice(0).length !== 2) throw new Error("The model did not get both requests.");
      return { [straight.name]: direct, [through.name]: relayed, [added.name]: relayed - direct };
    };
  },
};

/** An agent that has read one file of 5 kB after another. */
function conversation(length: number): Buffer {
  const output = "".padEnd(5000, 'export function greet(name: string): string {\n  return "Hello, " + name;\n}\n');
  const input: object[] = [{ role: "user", content: [{ type: "input_text", text: "Add a greeting." }] }];
  for (let n = 0; n < length / JSON.stringify(output).length; n++) {
    const call = { name: "exec_command", arguments: JSON.stringify({ cmd: `cat src/${n}.ts` }) };
    input.push(
      { type: "function_call", call_id: `call_${n}`, ...call },
      { type: "function_call_output", call_id: `call_${n}`, output },
    );
  }
  return Buffer.from(JSON.stringify({ model: grant.model, stream: true, input }));
}

async function firstByte(baseUrl: string, key: string, body: Buffer): Promise<number> {
  const headers = { authorization: `Bearer ${key}`, "content-type": "application/json" };
  const began = performance.now();
  const response = await request(`${baseUrl}/responses`, { method: "POST", headers, body });
  let ms: number | undefined;
  let text = "";
  for await (const chunk of response.body) {
    ms ??= performance.now() - began;
    text += chunk;
  }
  if (!text.includes(reply) || !text.includes("response.completed"))
    throw new Error(`The stream is not whole: ${text}`);
  return ms;
}
