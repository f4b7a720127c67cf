import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { Hono } from "hono";
import type { Computer, Computers } from "../../src/computers/computer.ts";
import { readApp } from "../../src/config/app.ts";
import { imageOf } from "../../src/config/image.ts";
import { Fault } from "../../src/core/problem.ts";
import { apiOf } from "../../src/core/provider.ts";
import { findAgents } from "../agents.ts";
import { type Foundation, lay } from "../foundation.ts";
import { gatewayOf } from "../gateway.ts";
import { openComputers } from "../open-computers.ts";
import { tinyCheckout } from "./checkout.ts";
import type { Examination } from "./examination.ts";
import { proveToolCall, toolCallSeconds } from "./tool-call.ts";

/** A server may have to pull the image first. */
const createSeconds = 300;
const works = "Computer runs a command";
const calls = "Model calls a tool";

export async function examineComputer(examination: Examination, redisUrl: string | undefined): Promise<void> {
  const { checks, config, log } = examination;
  const opened = await checks.run("Computers are isolated", () => open(examination, redisUrl), createSeconds);
  if (!opened) checks.skip(works, "isolated computers");
  if (!opened) return checks.skip(calls, "a computer");

  const { computers, foundation } = opened;
  const found =
    (await checks.run("An agent is installed", () => findAgents(config, computers, log), createSeconds)) ?? [];
  for (const { agent, version } of found) checks.pass(`Agent ${agent.name} ${version}`);

  // One agent for each provider proves its key and its model.
  const agents = found.map(({ agent }) => agent);
  for (const agent of agents.filter((one) => one === agents.find(({ name }) => apiOf(name) === apiOf(one.name)))) {
    const suffix = agent.name === "codex" ? "" : ` for ${agent.name}`;
    const computer = await checks.run(works + suffix, () => tryOut(computers, agent.name, examination), createSeconds);
    if (!computer) {
      checks.skip(calls + suffix, "a computer");
      continue;
    }
    const grants = foundation?.grants;
    if (grants) await checks.run(calls + suffix, () => proveToolCall(agent, computer, grants, config), toolCallSeconds);
    else checks.skip(calls + suffix, "the gateway, which needs Redis and an App");
    await checks.run(`Computer is released${suffix}`, () => computer.release());
  }
}

async function open(
  { checks, config, log, teardown }: Examination,
  redisUrl: string | undefined,
): Promise<{ computers: Computers; foundation: Foundation | undefined }> {
  // What is wrong with the App or with Redis has been said. A computer can be tried without them.
  const app = await readApp(config).catch(() => undefined);
  const foundation = app && redisUrl ? await lay({ ...config, REDIS_URL: redisUrl }, app, log, teardown) : undefined;
  const gateway = foundation ? gatewayOf(foundation) : new Hono();

  const computers = await openComputers(config, gateway, teardown, foundation?.deployment).catch((cause) => {
    if (!(cause instanceof Fault) || cause.problem.code !== "port_unavailable") throw cause;
    // Tokens live in Redis, so a worker's gateway takes the doctor's only if the two share one.
    if (!config.REDIS_URL) throw new Fault("gateway_port_taken", cause.problem.detail, { cause });
    checks.note(
      "The gateway's port is taken. The checks below go through whatever holds it, which should be a worker.",
    );
    return openComputers(config, undefined, teardown, foundation?.deployment);
  });
  await computers.verify();
  return { computers, foundation };
}

async function tryOut(
  computers: Computers,
  agent: string,
  { config, scratch, teardown }: Examination,
): Promise<Computer> {
  const name = `doctor-${randomBytes(4).toString("hex")}`;
  const checkout = await tinyCheckout(join(scratch, name), config.gitEnvironment, name);
  const creating = computers.create({ name, image: imageOf(config, agent), checkout, allowedHosts: [] });
  // Also after Ctrl-C, while it is still being made.
  teardown.add(() => creating.then((computer) => computer.release()).catch(() => {}));

  const computer = await creating;
  const { code, output } = await computer.run("git status --short && cat README");
  if (code !== 0 || output.trim() !== name) throw new Fault("computer_unfit", output);
  return computer;
}
