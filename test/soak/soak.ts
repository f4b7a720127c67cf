import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { Command } from "commander";
import { improvise } from "../../playground/model/improvise.ts";
import { type Deployment, onFreshFactory } from "../bench/deployment.ts";
import { poll } from "../bench/processes.ts";
import { table } from "../bench/report.ts";

/** Memory is weighed after each batch, and the last weight is held against the first. */
const batch = 200;
const atOnce = 4;
const growthAllowed = 1.2;

/** One target's whole life: labelled, implemented, pushed, and then merged or closed by a person. */
async function deliver({ github, maintainer, until }: Deployment, merged: boolean): Promise<void> {
  const issues = github.store.repository(github.repo)?.issues ?? [];
  const { number } = await maintainer.delegates({ title: "Add a note" });
  const pull = () => issues.slice(number).find(({ pull }) => pull?.head.ref === `factory/issue-${number}`);
  const problem = () => issues[number - 1]?.comments.find(({ body }) => body.startsWith("<!-- factory:problem"));
  await until(() => pull()?.pull?.draft === false || problem());
  if (problem()) throw new Error(`Issue ${number} failed: ${problem()?.body}`);
  await (merged ? maintainer.merges(pull()) : maintainer.closes(pull()));
}

async function deliverBatch(deployment: Deployment): Promise<void> {
  let left = batch;
  async function lane(): Promise<void> {
    while (left-- > 0) await deliver(deployment, left % 20 === 0);
  }
  await Promise.all(Array.from({ length: atOnce }, lane));
  await deployment.github.deliveries.idle();
  // The stand-ins would remember everything.
  deployment.model.requests.length = deployment.github.requests.length = 0;
}

/** In megabytes. */
async function weigh({ folder, pids }: Deployment): Promise<Record<string, number>> {
  const weights: Record<string, number> = {};
  for (const [name, pid] of Object.entries(pids)) {
    const file = join(folder, `${pid}.json`);
    process.kill(pid, "SIGUSR2");
    await poll(`the weight of ${name}`, 50, () => existsSync(file));
    const { rss, heapUsed } = JSON.parse(await readFile(file, "utf8"));
    await rm(file);
    Object.assign(weights, { [`${name}, resident`]: rss / 2 ** 20, [`${name}, heap`]: heapUsed / 2 ** 20 });
  }
  return weights;
}

async function soak(deployment: Deployment, targets: number): Promise<boolean> {
  deployment.model.otherwise(improvise);
  const weights: Record<string, number>[] = [];
  while (weights.length * batch < targets) {
    await deliverBatch(deployment);
    weights.push(await weigh(deployment));
    const figures = Object.entries(weights.at(-1)).map(([name, weight]) => `${name} ${weight.toFixed(1)} MB`);
    console.log(`${weights.length * batch} targets in ${process.uptime().toFixed()} s: ${figures.join("; ")}`);
  }

  const [first, last] = [weights[0], weights.at(-1)];
  const rows = Object.keys(first).map((name) => [
    name,
    ...[first, last].map((weight) => `${weight[name].toFixed()} MB`),
    (last[name] / first[name]).toFixed(2),
  ]);
  console.log(`\n${table([["Memory", `After ${batch}`, `After ${weights.length * batch}`, "Ratio"], ...rows])}`);
  return Object.keys(first).every((name) => last[name] <= first[name] * growthAllowed);
}

const { targets } = new Command("npm run soak --")
  .option("--targets <count>", `how many to deliver, in batches of ${batch}`, Number, 2000)
  .parse()
  .opts();
const settings = { NODE_OPTIONS: `--import ${new URL("weigh.mjs", import.meta.url)}` };
if (!(await onFreshFactory((deployment) => soak(deployment, targets), settings))) {
  console.error(`Memory grew to more than ${growthAllowed} times what it was.`);
  process.exitCode = 1;
}
