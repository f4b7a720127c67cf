import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { launch } from "../../playground/factory-process.ts";
import { jobKey, queueOf } from "../../src/core/job.ts";
import { labels } from "../../src/core/labels.ts";
import { Repositories } from "../../src/ledger/repositories.ts";
import type { Sweep } from "../../src/steps/watchdog/schedule.ts";
import type { Deployment } from "./deployment.ts";
import { atMost, type Figure, type Measurement, type Sample, type Target } from "./measurement.ts";
import { withRedis } from "./redis.ts";

const repositories = { small: 1, large: 100 };
/** Long enough for Factory to see that it is at rest, and to give memory back. */
const restMs = 10_000;

const always = (target: Target) => ({ small: target, large: target });
const resident: Figure = { name: "resident memory of both", unit: "MB", targets: always(atMost(200, "MB")) };
const own: Figure = { name: "the same without mapped files, such as Node itself", unit: "MB" };
const besides: Figure = { name: "requests between sweeps", unit: "", targets: always(atMost(0, "requests")) };
const swept: Figure = { name: "requests in a routine sweep", unit: "", targets: always(atMost(1, "request")) };
const serverReady: Figure = { name: "start of a server" };
const workerReady: Figure = { name: "start of a worker" };

/** A server and a worker with nothing to do. They rest once, before the rounds, since a start sets off a sweep. */
export const measurement: Measurement = {
  inputs: { small: "one repository", large: `${repositories.large} repositories` },
  figures: [resident, own, besides, swept, serverReady, workerReady],
  rounds: 3,
  async prepare(deployment, size) {
    await install(deployment, repositories[size]);
    const atRest = await rest(deployment);
    return async () => ({
      ...atRest,
      [swept.name]: await countSweep(deployment),
      [serverReady.name]: await timeStart(deployment, "serve"),
      [workerReady.name]: await timeStart(deployment, "worker"),
    });
  },
};

async function install(deployment: Deployment, count: number): Promise<void> {
  const { github } = deployment;
  for (let n = 1; n < count; n++) await github.createRepository(`widgets-${n}`);
  await sweep(deployment, { kind: "discovery" });
  const found = github.store.repositories.filter((one) => one.labels.some(({ name }) => name === labels.human.name));
  if (found.length !== count) throw new Error(`Factory found ${found.length} of ${count} repositories.`);
}

async function rest(deployment: Deployment): Promise<Sample> {
  const { installationId } = deployment.github;
  const sweptUntil = () => withRedis(deployment, ({ redis }) => new Repositories(redis).sweptUntil(installationId));
  const before = await sweptUntil();
  const requests = await requestsDuring(deployment, () => setTimeout(restMs));
  // The minute's own sweep fell into it.
  if ((await sweptUntil()) !== before) return rest(deployment);

  const { serve, worker } = deployment.pids;
  const both = (field: string): number => megabytes(serve, field) + megabytes(worker, field);
  return { [resident.name]: both("VmRSS"), [own.name]: both("RssAnon"), [besides.name]: requests };
}

async function countSweep(deployment: Deployment): Promise<number> {
  const requests = await requestsDuring(deployment, () => sweep(deployment, { kind: "discovery", routine: true }));
  if (requests === 0) throw new Error("The sweep did not ask GitHub.");
  return requests;
}

/** Of one more process. It is stopped again, and the sweep that a new worker asks for is waited out. */
async function timeStart(deployment: Deployment, command: string): Promise<number> {
  const { folder } = deployment;
  const env = { ...deployment.env, FACTORY_DATA: join(folder, "second") };
  const began = performance.now();
  const { stop } = await launch({ command, folder, env, onLog() {} });
  const ms = performance.now() - began;
  await stop();
  await sweep(deployment, { kind: "discovery" });
  return ms;
}

/** Resolves once no such job waits or runs. */
function sweep(deployment: Deployment, job: Sweep): Promise<void> {
  return withRedis(deployment, async ({ queues, queue }) => {
    const sweeps = queue(queueOf(job));
    await queues.add(job);
    while (await sweeps.getDeduplicationJobId(jobKey(job))) await setTimeout(20);
  });
}

async function requestsDuring({ github }: Deployment, act: () => Promise<void>): Promise<number> {
  const before = github.requests.length;
  await act();
  return github.requests.length - before;
}

function megabytes(pid: number, field: string): number {
  const [, kibibytes] = new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8")) ?? [];
  return (Number(kibibytes) * 1024) / 1e6;
}
