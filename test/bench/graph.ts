import { setTimeout } from "node:timers/promises";
import { approve, think, write } from "../../playground/model/steps.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { settingsPath } from "../../src/core/settings.ts";
import { inspect } from "../support/inspect.ts";
import { atMost, type Figure, type Measurement, type Sample, within } from "./measurement.ts";
import { planWork } from "./plan-work.ts";

const tasks = { small: 1, large: 20 };
const atOnce = 10;
const agentSeconds = 5;
const checkSeconds = 2;

const ideal: Figure = { name: "the agents' waves and one check", unit: "s" };
const delivery: Figure = {
  name: "label to ready pull request",
  unit: "s",
  baseline: ideal.name,
  targets: { large: within(1.5, ideal.name) },
};
const requests: Figure = {
  name: "GitHub requests",
  unit: "",
  targets: { small: atMost(12, "requests"), large: atMost(75, "requests") },
};
const checks: Figure = { name: "check runs", unit: "" };

const settings = `limits:\n  tasksAtOnce: ${atOnce}\nchecks:\n  - sleep ${checkSeconds}\n`;

/** One target, from its label to a pull request that is ready for review. */
export const measurement: Measurement = {
  inputs: {
    small: `a standalone target of ${agentSeconds} s, with a ${checkSeconds} s check`,
    large: `${tasks.large} independent sub-issues of ${agentSeconds} s, ${atOnce} at once, with the same check`,
  },
  figures: [ideal, delivery, requests, checks],
  rounds: 1,
  async prepare(deployment, size) {
    await inspect(deployment.github, deployment.folder).commit({ [settingsPath]: settings });
    // It fills the cache and mints the tokens, as any earlier target would have.
    await take(deployment, 1, 0);
    return () => take(deployment, tasks[size], agentSeconds);
  },
};

async function take(scenery: Scenery, count: number, seconds: number): Promise<Sample> {
  const { github, model, maintainer, folder, until } = scenery;
  const { repository, status, problems, pullRequests } = inspect(github, folder);
  const { target, subIssues } = await planWork(scenery, count);
  for (let note = 1; note <= count; note++) {
    model.script(think(seconds * 1000), write(`notes/${note}.md`, `Note ${note}\n`), approve("Wrote a note."));
  }
  await quiet(scenery);

  async function when(condition: () => unknown): Promise<number> {
    const trouble = (): string[] => [target, ...subIssues].flatMap(problems);
    await until(() => condition() || trouble().length > 0);
    if (!condition()) throw new Error(`The run failed: ${trouble()}`);
    return performance.now();
  }

  const before = github.requests.length;
  const labelled = performance.now();
  const [ready] = await Promise.all([
    when(() => repository.issues.at(-1)?.pull?.draft === false),
    maintainer.labels(target),
  ]);
  await when(() => status(target)?.includes("ready for review"));
  await quiet(scenery);
  if (pullRequests().at(-1)?.files.length !== count) throw new Error("The pull request lacks some tasks' files.");

  const made = github.requests.slice(before);
  return {
    [ideal.name]: Math.ceil(count / atOnce) * seconds + checkSeconds,
    [delivery.name]: (ready - labelled) / 1000,
    [requests.name]: made.length,
    [checks.name]: made.filter(({ method, path }) => method === "POST" && path.endsWith("/check-runs")).length,
  };
}

/** Waits for a second with no request, so that the count has all of the run's and none of the planning's. */
async function quiet({ github }: Scenery): Promise<void> {
  for (let seen = -1; seen !== github.requests.length; await setTimeout(1000)) {
    await github.deliveries.idle();
    seen = github.requests.length;
  }
}
