import type { Input } from "../../src/core/input.ts";
import { openInquiry } from "../../src/core/inquiry/inquiry.ts";
import { Fault } from "../../src/core/problem.ts";
import { stageOf } from "../../src/core/stage.ts";
import type { Target } from "../../src/core/state.ts";
import type { Listing } from "../../src/core/summary.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { Queues } from "../../src/ledger/queues.ts";
import { workerListens } from "../../src/ledger/signals.ts";
import { artifactsOf } from "../artifacts.ts";
import { nameOf } from "../name.ts";
import { print, printJson } from "../output.ts";
import { openSecrets } from "../secrets.ts";
import { silent } from "../silent.ts";
import type { Desk, Format } from "./desk.ts";
import { findTarget } from "./find.ts";
import { readTarget, streamsOf } from "./read.ts";

/** As much as a comment can hold. */
const steerLength = 65_536;

export async function steer(
  desk: Desk,
  typed: string,
  words: string,
  options: Format & { issue?: number },
): Promise<number> {
  const text = words.replaceAll(/\r\n?/g, "\n").trim();
  if (!text || text.length > steerLength) {
    throw new Fault("argument_invalid", `A steer must have from 1 to ${steerLength} characters.`);
  }
  const row = await findTarget(desk, typed);
  const issue = options.issue === row.number ? undefined : options.issue;
  if (issue && !(await readTarget(await streamsOf(desk), row)).issues[issue]?.outline) {
    throw new Fault("argument_invalid", `--issue: #${issue} is no sub-issue of ${nameOf(row)}.`);
  }

  const target = await order(desk, row, { type: "admin.steer", text, issue });
  const isHeard = target.run.status === "running" || openInquiry(target);
  const then = isHeard ? "`factory status` shows when an agent has it." : "Nothing runs, so it waits for the next run.";
  return confirm(desk, target, `Recorded the steer for ${nameOf(row)}. ${then}`, options);
}

export async function abort(desk: Desk, typed: string, format: Format): Promise<number> {
  const row = await findTarget(desk, typed);
  const target = await order(desk, row, { type: "admin.abort" });
  return confirm(desk, target, `Aborted ${nameOf(row)}. Unfinished work is kept.`, format);
}

async function order(desk: Desk, row: Listing, input: Input<"admin.steer" | "admin.abort">): Promise<Target> {
  const { config, redis, teardown } = desk;
  const queues = teardown.closing(new Queues(redis, silent));
  const ledger = new Ledger(redis, queues, silent, await openSecrets(config), await artifactsOf(config));
  const applied = await ledger.apply(row.id, input);
  if (applied.refusal) {
    const target = await readTarget(await streamsOf(desk), row);
    throw new Fault("target_idle", `${nameOf(row)} is ${stageOf(target)}.`);
  }
  if (!(await workerListens(redis))) desk.warn("No worker is running. The next one to start acts on this.");
  return applied.target;
}

async function confirm(
  desk: Desk,
  { id, place, run, version }: Target,
  text: string,
  { json }: Format,
): Promise<number> {
  await (json ? printJson(desk, { target: nameOf(place), id, run: run.status, receipts: version }) : print(desk, text));
  return 0;
}
