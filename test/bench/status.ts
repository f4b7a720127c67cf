import { join } from "node:path";
import { execa } from "execa";
import { openArtifacts } from "../../src/artifacts/artifacts.ts";
import { summaryOf } from "../../src/core/summary.ts";
import { replay, Streams } from "../../src/ledger/streams.ts";
import { packaged } from "../../src/text/packaged.ts";
import { delivered } from "../core/story.ts";
import type { Deployment } from "./deployment.ts";
import { atMost, type Figure, type Measurement } from "./measurement.ts";
import { portsOf } from "./ports.ts";
import { withRedis } from "./redis.ts";

const targets = { small: 10, large: 10_000 };
const inRepository = 100;

const board: Figure = { name: "the dashboard's board", targets: { small: atMost(200), large: atMost(200) } };
const bareNode: Figure = { name: "bare Node" };
const status: Figure = {
  name: "factory status",
  baseline: bareNode.name,
  targets: { small: atMost(500), large: atMost(500) },
};

/** The two lists of every target. None is archived: each has a pull request that waits for its review. */
export const measurement: Measurement = {
  inputs: { small: "10 targets", large: "10,000 targets" },
  figures: [board, bareNode, status],
  rounds: 7,
  warmsUp: true,
  async prepare(deployment, size) {
    const count = targets[size];
    await store(deployment, count);
    const { port: webhooks } = new URL(`${deployment.github.deliveries.url}`);
    const dashboard = `http://127.0.0.1:${portsOf(deployment.pids.serve).find((port) => `${port}` !== webhooks)}`;
    return async () => ({
      [board.name]: await timed(() => showBoard(dashboard, count)),
      [bareNode.name]: await timed(() => execa(process.execPath, ["--eval", ""])),
      [status.name]: await timed(() => list(deployment, count)),
    });
  },
};

/** One delivery's receipts, under each target's own name. */
function store(deployment: Deployment, count: number): Promise<void> {
  const [located, ...rest] = delivered().receipts;
  if (located.type !== "target.located") throw new Error(`A history cannot begin with ${located.type}.`);
  return withRedis(deployment, async ({ redis }) => {
    const streams = new Streams(redis, openArtifacts(join(deployment.folder, "vault")));
    const appends = Array.from({ length: count }, (_, n) => {
      const repositoryId = 1000 + Math.floor(n / inRepository);
      const place = { ...located.place, repositoryId, repository: `acme/app-${repositoryId}` };
      const receipts = [{ ...located, place: { ...place, number: 1 + (n % inRepository) } }, ...rest];
      const { target } = replay(undefined, { sound: receipts });
      const row = summaryOf(target, Date.now() - n * 1000);
      return () => streams.append(target.id, { target: undefined, hash: target.id }, receipts, false, row);
    });
    while (appends.length > 0) await Promise.all(appends.splice(0, 200).map((append) => append()));
  });
}

async function showBoard(dashboard: string, count: number): Promise<void> {
  const page = await (await fetch(dashboard)).text();
  if (!page.includes(`>${count.toLocaleString("en")}<`)) throw new Error(`The board does not count ${count} targets.`);
}

async function list({ env, folder }: Deployment, count: number): Promise<void> {
  const run = execa({ env, extendEnv: false, cwd: folder });
  const { stdout } = await run(process.execPath, [packaged("dist/cli/factory.js"), "status"]);
  const rows = stdout.split("\n").length - 1;
  if (rows !== count) throw new Error(`The list has ${rows} of ${count} targets.`);
}

async function timed(act: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await act();
  return performance.now() - began;
}
