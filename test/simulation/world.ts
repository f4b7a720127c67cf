import { addressOf, targetId } from "../../src/core/address.ts";
import { decide } from "../../src/core/decide.ts";
import { attemptJobs, due } from "../../src/core/due.ts";
import type { Input } from "../../src/core/input.ts";
import { type Job, jobKey } from "../../src/core/job.ts";
import type { Receipt } from "../../src/core/receipt.ts";
import type { Snapshot } from "../../src/core/snapshot.ts";
import type { Target } from "../../src/core/state.ts";
import type { Temper, Work } from "./agent.ts";
import { Dice } from "./dice.ts";
import { GitHub, place } from "./github.ts";
import type { Watcher } from "./promises/watcher.ts";
import { Queue } from "./queue.ts";

const address = addressOf(place);

/** What people did, as the promises need to know it. Times are GitHub's. */
interface Diary {
  /** Each label, assignment and `/factory run` of a writer's. */
  asks: { at: number; fit: boolean }[];
  /** Each act that could stop a run. */
  stops: { at: number; code: string }[];
  /** What outsiders wrote, by the word that marks it. A comment has no issue, and nothing approves it. */
  foreign: Map<string, { issue?: number; approved: boolean }>;
}

/** One target's whole world: GitHub, the ledger, the queues and the artifact store. */
export class World {
  readonly github = new GitHub();
  readonly queue = new Queue();
  readonly diary: Diary = { asks: [], stops: [], foreign: new Map() };
  readonly receipts: Receipt[] = [];
  /** Every input so far, to be repeated late. */
  readonly inputs: Input[] = [];
  /** The artifact store, by attempt. */
  readonly shelf = new Map<string, Work>();
  /** The commits that the checks have really run on. */
  readonly checked = new Set<string>();
  readonly reached = new Set<string>();
  watchers: Watcher[] = [];
  target: Target | undefined;
  dice = new Dice(0);
  temper: Temper = "able";
  hasChecks = true;
  /** What a replica that trails would answer, and until when. */
  replica: { snapshot: Snapshot; until: number } | undefined;
  #served: string[] = [];
  #enqueued = true;

  /** As `Ledger.apply` does. Undefined if the input was refused. */
  apply(input: Input) {
    const { target: before, github } = this;
    const decision = decide(before, input, github.now);
    this.inputs.push(input);
    if ("refusal" in decision) return void this.reached.add(`refused as ${decision.refusal}`);

    const { receipts, target } = decision;
    this.target = target;
    this.receipts.push(...receipts);
    for (const watcher of this.watchers) watcher.heard?.(input, receipts);
    if (input.type === "tick" || before?.run.status !== target.run.status) this.#served = [];
    this.#enqueued = false;
    return target;
  }

  /** The second half of `Ledger.apply`, which other jobs may overtake. It passes over the attempts that have a job. */
  enqueueDue() {
    const { target, github, queue } = this;
    if (!target || this.#enqueued) return;
    for (const job of due(target, github.now)) if (!this.#served.includes(jobKey(job))) queue.add(job);
    this.#served = attemptJobs(target).map(jobKey);
    this.#enqueued = true;
  }

  /** Any one of the jobs that can take a step. */
  nextJob() {
    const { queue, github, dice } = this;
    if (dice.oneIn(12) || queue.ready(github.now).length === 0) this.enqueueDue();
    return dice.any(queue.ready(github.now));
  }

  lookAgain() {
    this.queue.add({ kind: "reconcile", address });
  }

  hintCommand(comment: number) {
    this.queue.add({ kind: "command", address, commentNodeId: `${comment}` });
  }

  /** The watchdog. It finds the commands that were never delivered, and some that were. */
  sweep() {
    this.lookAgain();
    for (const { id, command } of this.github.comments) {
      if (command && (!this.target?.commands[id] || this.dice.oneIn(4))) this.hintCommand(id);
    }
    const timer: Job = { kind: "timer", target: targetId(place), at: 0 };
    this.queue.add(timer);
  }
}
