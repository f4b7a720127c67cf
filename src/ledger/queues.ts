import { type JobsOptions, Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { type Job, jobKey, queueOf } from "../core/job.ts";
import { limits } from "../core/limits.ts";

export const queuePrefix = "factory:queue";

const retries: JobsOptions = {
  attempts: 1 + limits.infrastructureRetries,
  backoff: { type: "custom" },
  removeOnComplete: true,
  removeOnFail: 100,
};

/** The jobs that carry news from GitHub. No receipt makes them due again, so one that fails for good is kept. */
const news = ["reconcile", "command", "rerun"];
const newsKept = 10_000;

/** Each waits twice as long as the one before, so together they span 34 hours. */
const mostRevivals = 12;

type Queued = Job & { revivals?: number };

export class Queues {
  readonly #redis: Redis;
  readonly #log: Logger;
  readonly #queues = new Map<string, Queue<Queued>>();

  constructor(redis: Redis, log: Logger) {
    this.#redis = redis;
    this.#log = log;
  }

  /** Safe to repeat: a job that waits absorbs its twin, and one that runs is followed by one more. */
  add(job: Job): Promise<void> {
    return this.#add(job, retries);
  }

  /** Gives one more try to each job with news that has failed for good, and has waited its turn. */
  async revive(now: number): Promise<void> {
    for (const kind of news) {
      for (const failed of await this.#queue(kind).getFailed()) {
        const { revivals = 0, ...job } = failed.data;
        if (revivals >= mostRevivals) this.#log.error({ job }, "Gave up on a job that kept failing");
        else if (now < (failed.finishedOn ?? 0) + Math.floor(2 ** (revivals - 1)) * 60_000) continue;
        else await this.#add({ ...job, revivals: revivals + 1 }, { ...retries, attempts: 1 });
        await failed.remove();
      }
    }
  }

  async repeats(job: Job): Promise<boolean> {
    return (await this.#queue(queueOf(job)).getJobSchedulersCount()) > 0;
  }

  async repeat(job: Job, everyMs: number): Promise<void> {
    await this.#queue(queueOf(job)).upsertJobScheduler(
      jobKey(job),
      { every: everyMs, startDate: Date.now() + everyMs },
      { data: job, opts: { removeOnComplete: true, removeOnFail: 100 } },
    );
  }

  async close(): Promise<void> {
    await Promise.all([...this.#queues.values()].map((queue) => queue.close()));
  }

  async #add(job: Queued, options: JobsOptions): Promise<void> {
    // News from GitHub should not wait out the back-off of an earlier failure.
    const replace = !("target" in job);
    await this.#queue(queueOf(job)).add(job.kind, job, {
      ...options,
      ...(news.includes(job.kind) && { removeOnFail: newsKept }),
      delay: "at" in job ? Math.max(0, job.at - Date.now()) : 0,
      deduplication: { id: jobKey(job), keepLastIfActive: true, replace },
    });
  }

  #queue(name: string): Queue<Queued> {
    return this.#queues.getOrInsertComputed(name, () => {
      const queue = new Queue<Queued>(name, { connection: this.#redis, prefix: queuePrefix });
      return queue.on("error", (err) => this.#log.debug({ err, queue: name }, "Queue error"));
    });
  }
}
