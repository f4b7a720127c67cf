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

export class Queues {
  readonly #redis: Redis;
  readonly #log: Logger;
  readonly #queues = new Map<string, Queue<Job>>();

  constructor(redis: Redis, log: Logger) {
    this.#redis = redis;
    this.#log = log;
  }

  /** Safe to repeat: a job that waits absorbs its twin, and one that runs is followed by one more. */
  async add(job: Job): Promise<void> {
    // News from GitHub should not wait out the back-off of an earlier failure.
    const replace = !("target" in job);
    await this.#queue(queueOf(job)).add(job.kind, job, {
      ...retries,
      delay: "at" in job ? Math.max(0, job.at - Date.now()) : 0,
      deduplication: { id: jobKey(job), keepLastIfActive: true, replace },
    });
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

  #queue(name: string): Queue<Job> {
    let queue = this.#queues.get(name);
    if (!queue) {
      queue = new Queue<Job>(name, { connection: this.#redis, prefix: queuePrefix });
      queue.on("error", (err) => this.#log.debug({ err, queue: name }, "Queue error"));
      this.#queues.set(name, queue);
    }
    return queue;
  }
}
