import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Redis } from "ioredis";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { auditJob } from "../../jobs/audit.ts";
import { superviseJob } from "../../jobs/supervise.ts";
import { openArtifacts } from "../../src/artifacts/artifacts.ts";
import type { Input } from "../../src/core/input.ts";
import { supervisionOf } from "../../src/core/inquiry/supervision.ts";
import { noUsage } from "../../src/core/usage.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { Memory } from "../../src/ledger/memory.ts";
import { Queues } from "../../src/ledger/queues.ts";
import { Signals } from "../../src/ledger/signals.ts";
import type { Services } from "../../src/steps/services.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { delegate } from "../core/snapshots.ts";
import { Story } from "../core/story.ts";
import { test } from "./redis.ts";

const id = "42-7";
const { signal } = new AbortController();

class Recorded extends Story {
  inputs: Input[] = [];

  override put(input: Input) {
    this.inputs.push(input);
    return super.put(input);
  }
}

/** The parts that these jobs need, with the story in the ledger. There is no gateway, so no model can be asked. */
async function partsAfter({ inputs }: Recorded, redis: Redis) {
  const folder = await mkdtemp(join(tmpdir(), "factory-jobs-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const log = pino({ level: "silent" });
  const ledger = new Ledger(redis, new Queues(redis, log), log, await Secrets.open());
  for (const input of inputs) await ledger.apply(id, input);
  return { ledger, log, artifacts: openArtifacts(folder), memory: new Memory(redis), config: {} } as Services;
}

test("the answer that a dead worker stored is applied, and not paid for again", async ({ connect }) => {
  const parts = await partsAfter(new Recorded().hears("investigate").sees(), connect());
  const target = await parts.ledger.read(id);
  const { inquiry, ask, basis } = (target && supervisionOf(target)) ?? expect.unreachable();
  const decision = { assessment: "sufficient", confidence: 1, rationale: "Stored", action: "synthesize", tasks: [] };
  const answer = { type: "supervisor.answer", inquiry, ask, basis, text: JSON.stringify(decision), usage: noUsage };
  const folder = `${id}-${target?.foundAt.toString(36)}-supervisor-${inquiry}-1`;
  await parts.artifacts.save(folder, "answer.json", JSON.stringify(answer));

  const signals = await Signals.listen(connect());
  await superviseJob({ ...parts, signals }).run({ kind: "supervise", target: id }, signal);
  expect((await parts.ledger.read(id))?.inquiries).toMatchObject([{ asks: 1, decision }]);
});

test("an audit whose head moves publishes nothing, and the next one does", async ({ connect }) => {
  const parts = await partsAfter(new Recorded().sees(...delegate).hears("abort"), connect());
  const { ledger, artifacts, memory } = parts;
  const audit = () => auditJob(parts).run({ kind: "audit", target: id }, signal);

  // One connection keeps the order: the job reads its head before this write, and looks again after it.
  await Promise.all([audit(), ledger.apply(id, { type: "write.done", key: "late", fingerprint: "late" })]);
  expect([await artifacts.list("audits/42"), await memory.entries(42)]).toEqual([[], []]);
  await audit();
  expect(await artifacts.list("audits/42")).toHaveLength(2);
  expect((await ledger.read(id))?.audits.map(({ outcome }) => outcome)).toEqual(["superseded", "written"]);
});
