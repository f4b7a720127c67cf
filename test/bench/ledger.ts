import { join } from "node:path";
import { silent } from "../../cli/silent.ts";
import { openArtifacts } from "../../src/artifacts/artifacts.ts";
import type { Input } from "../../src/core/input.ts";
import { summaryOf } from "../../src/core/summary.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { Streams } from "../../src/ledger/streams.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { after, type Family, family, free, sub } from "../core/family.ts";
import type { Figure, Measurement, Target } from "./measurement.ts";
import { withRedis } from "./redis.ts";

const histories = { small: { receipts: 100, subIssues: 2 }, large: { receipts: 10_000, subIssues: 20 } };
const inRound = 200;
/** No worker looks here, so the jobs that are due stay undone. */
const database = 1;

const twice: Target = { says: "2 × small", holds: (value, median) => value <= 2 * median(apply.name, "small") };
const apply: Figure = { name: "apply", targets: { large: twice } };
const firstRead: Figure = { name: "a process's first read, which verifies every hash" };

/** The commonest input, an attempt's count of tokens, from reading the head to enqueueing what is due. */
export const measurement: Measurement = {
  inputs: { small: "100 receipts of 2 sub-issues", large: "10,000 receipts of 20 sub-issues" },
  figures: [apply, firstRead],
  rounds: 7,
  warmsUp: true,
  async prepare(deployment, size) {
    const story = tell(histories[size]);
    const { target, receipts } = story;
    const [vault, secrets] = [openArtifacts(join(deployment.folder, "vault")), await Secrets.open()];

    return () =>
      withRedis(
        deployment,
        async ({ redis, queues }) => {
          await redis.flushdb();
          const empty = { target: undefined, hash: target.id };
          await new Streams(redis, vault).append(target.id, empty, receipts, true, summaryOf(target, story.now));
          const ledger = new Ledger(redis, queues, silent, secrets, vault);

          const began = performance.now();
          await ledger.read(target.id);
          const read = performance.now();
          for (let n = 0; n < inRound; n++) await ledger.apply(target.id, count(story, n));
          const ms = (performance.now() - read) / inRound;

          const added = (await ledger.read(target.id)).version - target.version;
          if (added !== inRound) throw new Error(`${inRound} inputs earned ${added} receipts.`);
          return { [apply.name]: ms, [firstRead.name]: read - began };
        },
        database,
      );
  },
};

/** Sub-issues are delivered one after another, with a count every 30 s. The last is still at work. */
function tell({ receipts, subIssues }: { receipts: number; subIssues: number }): Family {
  const numbers = Array.from({ length: subIssues }, (_, n) => 10 + n);
  const story = family(...numbers.map((number, n) => sub(number, n === 0 ? free : after(number - 1))));
  for (const [n, number] of numbers.entries()) {
    const attempt = story.attemptAt(number);
    story.put({ type: "attempt.admit", attempt });
    story.put({ type: "attempt.start", attempt, base: "base", prompt: "deliver-v1" });
    while (story.receipts.length < (receipts * (n + 1)) / subIssues) {
      story.now += 30_000;
      story.put(count(story, story.receipts.length));
      if (story.refusal) throw new Error(`The history was refused: ${story.refusal}`);
      if (story.receipts.length % 10 === 0) story.mirror();
    }
    if (n < subIssues - 1) story.delivers(number).mirror();
  }
  return story;
}

function count({ live: [attempt] }: Family, n: number): Input {
  return { type: "attempt.measure", attempt, usage: { input: 1000 * n, cached: 900 * n, output: 50 * n } };
}
