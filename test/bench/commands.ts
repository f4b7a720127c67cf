import { randomInt } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../playground/model/steps.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { settingsPath } from "../../src/core/settings.ts";
import { inspect } from "../support/inspect.ts";
import { atMost, type Figure, type Measurement, type Sample } from "./measurement.ts";
import { planWork } from "./plan-work.ts";
import { anyExists, poll, processesWith } from "./processes.ts";

const attempts = { small: 1, large: 10 };
const steer: Figure = { name: "steer to model", targets: { small: atMost(150) } };
const abort: Figure = { name: "abort to no process", targets: { small: atMost(200) } };

/** One run, steered during each agent's first command and aborted during its second. The slowest agent counts. */
export const measurement: Measurement = {
  inputs: { small: "one live attempt", large: `${attempts.large} live attempts of one target` },
  figures: [steer, abort],
  rounds: 3,
  async prepare(deployment, size) {
    const { commit } = inspect(deployment.github, deployment.folder);
    await commit({ [settingsPath]: `limits:\n  tasksAtOnce: ${attempts.large}\n` });
    return () => take(deployment, attempts[size]);
  },
};

async function take(scenery: Scenery, count: number): Promise<Sample> {
  const { github, model, maintainer, folder } = scenery;
  const asked = model.requests.length;
  const [first, second] = [1, 2].map(() => Array.from({ length: count }, aMinute)) as [string[], string[]];
  for (const [index, seconds] of first.entries()) model.script(run(`sleep ${seconds}`), run(`sleep ${second[index]}`));
  const { target } = await planWork(scenery, count);
  await maintainer.labels(target);
  await started(first);
  await github.deliveries.idle();

  const steered = performance.now();
  await maintainer.comments(target, "/factory steer indent with tabs");
  await poll("the steer to reach the model", 20, () => model.requests.length >= asked + 2 * count);
  const heard = model.requests.slice(asked + count);
  if (!heard.every(({ text }) => text.includes("indent with tabs"))) {
    throw new Error("The model was asked again, without the steer.");
  }
  await started(second);
  await github.deliveries.idle();

  const sleepers = (): string[] => processesWith(...first, ...second);
  const running = sleepers();
  const aborted = performance.now();
  await maintainer.comments(target, "/factory abort");
  const ended = await poll("the abort to end every command", 2, () => !anyExists(running));
  if (sleepers().length > 0) throw new Error("A command started after the abort.");

  const { status } = inspect(github, folder);
  const released = (): boolean => readdirSync(join(folder, "data/computers")).length === 0;
  await poll(
    "the abort to be shown and the computers released",
    20,
    () => /abort/i.test(status(target) ?? "") && released(),
  );
  await github.deliveries.idle();
  if (model.requests.length > asked + 2 * count) throw new Error("The model was asked after the abort.");

  return { [steer.name]: Math.max(...heard.map(({ at }) => at)) - steered, [abort.name]: ended - aborted };
}

/** An argument for `sleep` that no other process has. */
function aMinute(): string {
  return `60.0${randomInt(1e12)}`;
}

async function started(commands: string[]): Promise<void> {
  for (const seconds of commands) await poll("an agent's command to start", 50, () => processesWith(seconds).length);
}
