import { randomInt } from "node:crypto";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../playground/model/steps.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { inspect } from "../support/inspect.ts";
import type { Measurement, Sample } from "./measurement.ts";
import { anyExists, poll, processesWith } from "./processes.ts";

const steer = { name: "steer: comment to model", target: { ms: 250 } };
const abort = { name: "abort: comment to no process", target: { ms: 1000 } };

/** One run, steered during its first command and aborted during its second. */
export const commands: Measurement = { figures: [steer, abort], take };

async function take({ github, model, maintainer, folder }: Scenery): Promise<Sample> {
  const asked = model.requests.length;
  const [first, second] = [twentySeconds(), twentySeconds()];
  model.script(run(`sleep ${first}`), run(`sleep ${second}`));
  const issue = await maintainer.delegates({ title: "Run a long build" });
  await started(first);
  await github.deliveries.idle();

  const steered = performance.now();
  await maintainer.comments(issue, "/factory steer indent with tabs");
  await poll("the steer to reach the model", 20, () => model.requests.length > asked + 1);
  const heard = model.request(asked + 2);
  if (!heard.text.includes("indent with tabs")) throw new Error("The model was asked again, without the steer.");
  await started(second);
  await github.deliveries.idle();

  const sleepers = (): string[] => [first, second].flatMap(processesWith);
  const running = sleepers();
  const aborted = performance.now();
  await maintainer.comments(issue, "/factory abort");
  const ended = await poll("the abort to end every command", 2, () => !anyExists(running) && sleepers().length === 0);

  const { status } = inspect(github, folder);
  const released = (): boolean => readdirSync(join(folder, "data/computers")).length === 0;
  await poll(
    "the abort to be shown and the computer released",
    20,
    () => /abort/i.test(status(issue) ?? "") && released(),
  );
  await github.deliveries.idle();
  if (model.requests.length > asked + 2) throw new Error("The model was asked after the abort.");

  return { [steer.name]: heard.at - steered, [abort.name]: ended - aborted };
}

/** An argument for `sleep` that no other process has. */
function twentySeconds(): string {
  return `20.0${randomInt(1e12)}`;
}

function started(seconds: string): Promise<number> {
  return poll("the agent's command to start", 20, () => processesWith(seconds).length > 0);
}
