import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { decide } from "../core/decide.ts";
import { attemptJobs, due } from "../core/due.ts";
import type { Input, InputType, Refusal } from "../core/input.ts";
import { jobKey } from "../core/job.ts";
import type { Receipt } from "../core/receipt.ts";
import type { Target } from "../core/state.ts";
import { summaryOf } from "../core/summary.ts";
import type { Secrets } from "../text/secrets.ts";
import { faultOf } from "./chain.ts";
import { measureReceipts } from "./metrics.ts";
import type { Queues } from "./queues.ts";
import { Streams } from "./streams.ts";
import type { Store } from "./vault.ts";

type Applied = { target: Target; refusal?: undefined } | { refusal: Refusal | "unreadable" };

/** Each lost race is another writer's progress, so this is reached only if something appends without end. */
const racesAllowed = 1000;

/** What carries the words of an agent, a command or an error. People's text and settings must stay as they wrote them. */
const redacted: InputType[] = ["attempt.end", "commit.check", "candidate.refuse", "write.refuse", "job.fail"];

export class Ledger {
  readonly #streams: Streams;
  readonly #queues: Queues;
  readonly #log: Logger;
  readonly #secrets: Secrets;

  constructor(redis: Redis, queues: Queues, log: Logger, secrets: Secrets, store: Store) {
    this.#streams = new Streams(redis, store, (id, flaw) =>
      log.error({ target: id, ...faultOf(flaw, `target ${id}`).problem }, "A target's receipts cannot be read"),
    );
    this.#queues = queues;
    this.#log = log;
    this.#secrets = secrets;
  }

  knows(id: string): Promise<boolean> {
    return this.#streams.exists(id);
  }

  busy(): Promise<string[]> {
    return this.#streams.busy();
  }

  /** A target whose receipts cannot be read has no state, so its jobs end and nobody else trips over it. */
  async read(id: string): Promise<Target | undefined> {
    return (await this.#streams.head(id)).target;
  }

  /** All of them, oldest first, each verified afresh. Unlike `read`, it throws a flaw. */
  async receipts(id: string): Promise<Receipt[]> {
    const { sound, flaw } = await this.#streams.chain(id);
    if (flaw) throw faultOf(flaw, `target ${id}`);
    return sound;
  }

  /** The only writer of receipts: reads, decides, appends at the expected head, and enqueues what is then due. */
  async apply(id: string, given: Input): Promise<Applied> {
    const input = redacted.includes(given.type) ? this.#secrets.redactAll(given) : given;
    for (let race = 0; race < racesAllowed; race++) {
      const head = await this.#streams.head(id);
      if (head.flaw) return { refusal: "unreadable" };
      const now = Date.now();
      const decision = decide(head.target, input, now);
      if ("refusal" in decision) return decision;

      const { receipts, target } = decision;
      const jobs = due(target, now);
      if (
        receipts.length > 0 &&
        !(await this.#streams.append(id, head, receipts, jobs.length > 0, summaryOf(target, now)))
      )
        continue;

      for (const receipt of receipts) {
        const attempt = "attempt" in receipt && { attempt: receipt.attempt };
        this.#log.info({ target: id, ...attempt, seq: receipt.seq }, receipt.type);
      }
      measureReceipts(head.target, receipts, target);
      // An attempt that was due before has its job, or its place in the line for a computer. A tick makes sure,
      // and a stop calls it out of the line.
      const undisturbed = input.type !== "tick" && head.target?.run.status === target.run.status;
      const served = head.target && undisturbed ? attemptJobs(head.target).map(jobKey) : [];
      await Promise.all(jobs.filter((job) => !served.includes(jobKey(job))).map((job) => this.#queues.add(job)));
      return { target };
    }
    throw new Error(`Lost ${racesAllowed} races in a row to append to target ${id}`);
  }
}
