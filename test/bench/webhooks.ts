import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { setTimeout } from "node:timers/promises";
import { execa } from "execa";
import { Pool } from "undici";
import { webhookPath } from "../../src/server/webhooks.ts";
import { packaged } from "../../src/text/packaged.ts";
import type { Deployment } from "./deployment.ts";
import { atMost, type Figure, type Measurement, type Target } from "./measurement.ts";
import { withRedis } from "./redis.ts";

interface Signed {
  body: Buffer;
  headers: Record<string, string>;
}

/** GitHub takes no longer text in an issue. */
const longestBody = 65_536;
const bodies = {
  small: "Say hello.",
  large: "It fails like this:\n\n```\n"
    .padEnd(longestBody - 4, "    at parentNode (src/tree.ts:12:3)\n")
    .concat("\n```"),
};
const inBurst = 1000;
const connections = 16;
const perSecond = 300;
const inStream = 2 * perSecond;

const bare: Figure = { name: "bare Probot", unit: "a second" };
const half: Target = { says: "at least 0.5 ×", holds: (value, median) => value >= median(bare.name) / 2 };
const taken: Figure = { name: "Factory", unit: "a second", baseline: bare.name, targets: { small: half, large: half } };
const slowest: Figure = { name: `p99 at ${perSecond} a second`, targets: { small: atMost(50), large: atMost(50) } };

/** Each delivery labels another issue, and so becomes a job. Their queue is paused, so only the intake is timed. */
export const measurement: Measurement = {
  inputs: { small: "an issue of one line", large: "an issue of 65,536 characters" },
  figures: [bare, taken, slowest],
  rounds: 3,
  warmsUp: true,
  async prepare(deployment, size) {
    await withRedis(deployment, ({ queue }) => queue("reconcile").pause());
    const sign = await labellings(deployment, bodies[size]);
    const [probot, factory] = [
      await startBareProbot(deployment),
      new URL(`${deployment.github.deliveries.url}`).origin,
    ];
    return async () => {
      await withRedis(deployment, ({ queue }) => queue("reconcile").drain());
      const burst = sign(inBurst);
      const sample = {
        [bare.name]: await throughput(probot, burst),
        [taken.name]: await throughput(factory, burst),
        [slowest.name]: await p99(factory, sign(inStream)),
      };
      await expectJobs(deployment, inBurst + inStream);
      return sample;
    };
  },
};

/** Copies of a webhook that the stand-in sent, each about an issue of its own. */
async function labellings({ github, maintainer }: Deployment, text: string): Promise<(count: number) => Signed[]> {
  await maintainer.labels(
    await maintainer.opens({ title: "Add a greeting", body: text, assignees: [maintainer.login] }),
  );
  await github.deliveries.idle();
  const { payload } = github.deliveries.all.findLast(({ action }) => action === "labeled");
  let number = 1;

  function sign(): Signed {
    const body = Buffer.from(JSON.stringify({ ...payload, issue: { ...(payload.issue as object), number: ++number } }));
    const headers = {
      "content-type": "application/json",
      "x-github-event": "issues",
      "x-github-delivery": randomUUID(),
      "x-hub-signature-256": `sha256=${createHmac("sha256", github.app.webhookSecret).update(body).digest("hex")}`,
    };
    return { body, headers };
  }
  return (count) => Array.from({ length: count }, sign);
}

/** Gives its origin. It ends when this process does. */
async function startBareProbot({ env }: Deployment): Promise<string> {
  const program = [process.execPath, packaged("test/bench/bare-probot.mjs")];
  const child = execa("setpriv", ["--pdeathsig", "TERM", ...program], {
    env,
    stdin: "ignore",
    stderr: "inherit",
    buffer: false,
    reject: false,
  });
  const [port] = await once(child.stdout, "data");
  child.stdout.destroy();
  child.nodeChildProcess.unref();
  return `http://127.0.0.1:${Number(port)}`;
}

/** A webhook that was answered as too late still gets its job, a little later. A sweep may add one. */
function expectJobs(deployment: Deployment, count: number): Promise<void> {
  return withRedis(deployment, async ({ queue }) => {
    const [jobs, deadline] = [queue("reconcile"), performance.now() + 10_000];
    while ((await jobs.count()) < count) {
      if (performance.now() > deadline) throw new Error(`${count} webhooks made ${await jobs.count()} jobs.`);
      await setTimeout(100);
    }
  });
}

/** Each connection sends its next delivery as soon as the last is answered. */
async function throughput(origin: string, deliveries: Signed[]): Promise<number> {
  const pool = new Pool(origin, { connections });
  const began = performance.now();
  await Promise.all(deliveries.map((delivery) => deliver(pool, delivery)));
  const seconds = (performance.now() - began) / 1000;
  await pool.close();
  return deliveries.length / seconds;
}

/** Deliveries leave by the clock, answered or not, and each is timed from when it was due. */
async function p99(origin: string, deliveries: Signed[]): Promise<number> {
  const pool = new Pool(origin);
  const began = performance.now();
  const answers: Promise<number>[] = [];
  for (const [n, delivery] of deliveries.entries()) {
    const due = began + (n * 1000) / perSecond;
    while (performance.now() < due) await setTimeout(Math.max(0, due - performance.now()));
    answers.push(deliver(pool, delivery).then(() => performance.now() - due));
  }
  const times = (await Promise.all(answers)).sort((a, b) => a - b);
  await pool.close();
  return times[Math.ceil(times.length * 0.99) - 1];
}

/** Factory answers 503 after 1.5 s, so that shows in the figures. */
async function deliver(pool: Pool, delivery: Signed): Promise<void> {
  const { statusCode, body } = await pool.request({ method: "POST", path: webhookPath, ...delivery });
  const text = await body.text();
  if (statusCode >= 300 && statusCode !== 503) throw new Error(`A webhook was answered with ${statusCode}: ${text}`);
}
