import { DelayedError, type Job as Queued, UnrecoverableError, Worker } from "bullmq";
import type { Redis } from "ioredis";
import type { Logger } from "pino";
import { type Job, type JobKind, queueOf } from "../core/job.ts";
import { Later } from "../core/later.ts";
import { Fault, type Problem } from "../core/problem.ts";
import { asJob } from "./job-log.ts";
import { holdsLease, jobLeaseMs, underLease } from "./lease.ts";
import type { Ledger } from "./ledger.ts";
import { countFailure, measureWait } from "./metrics.ts";
import { queuePrefix } from "./queues.ts";
import { Room } from "./room.ts";

export interface Handler<K extends JobKind> {
  kind: K;
  /** How many of this kind one worker runs at once. */
  concurrency: number;
  /** For a kind that has a queue for each route, the routes that this worker serves. */
  routes?: string[];
  /** The signal fires when this worker must let go: it is shutting down, or has lost the job to another. */
  run(job: Job<K>, signal: AbortSignal): Promise<void>;
}

interface Working {
  close(): Promise<void>;
}

/** Beyond this, a job is taken for the cause of its workers' deaths. */
const mostStalls = 20;

/** Five retries ride out about thirteen minutes. */
function backoffStrategy(retry: number): number {
  return 1000 * 5 ** (retry - 1);
}

export function work<K extends JobKind>(handler: Handler<K>, redis: Redis, ledger: Ledger, log: Logger): Working {
  const room = new Room(handler.concurrency);
  let closing = false;

  // BullMQ passes the signal only to a function that declares all three parameters.
  function take(queued: Queued<Job<K>>, token?: string, signal?: AbortSignal): Promise<void> {
    measureWait(handler.kind, queued);
    const lease = { redis, key: `${queued.queueQualifiedName}:${queued.id}:lock`, token: token ?? "" };
    return underLease(lease, () => asJob(queued.data as Job, () => attend(queued, token, signal)));
  }

  async function attend(queued: Queued<Job<K>>, token?: string, signal?: AbortSignal): Promise<void> {
    const entered = room.enter();
    try {
      if (!entered) throw new Later("This worker is full", 0);
      // It was on its way here when the others were cancelled.
      if (closing) throw new Later("This worker is shutting down", 0);
      if (queued.stalledCounter > mostStalls) {
        throw new Fault(
          "infrastructure_failed",
          `A worker died or froze ${queued.stalledCounter} times over this job.`,
        );
      }
      await handler.run(queued.data, signal ?? new AbortController().signal);
    } catch (error) {
      if (!(await holdsLease())) {
        log.info({ err: error }, "Dropped a job that is no longer this worker's");
        throw new DelayedError();
      }
      if (error instanceof Later || signal?.aborted) {
        await queued.moveToDelayed(Date.now() + (error instanceof Later ? error.delayMs : 0), token);
        throw new DelayedError();
      }
      await fail(queued, error);
    } finally {
      if (entered) room.leave();
    }
  }

  async function fail(queued: Queued<Job<K>>, err: unknown): Promise<never> {
    const job: Job = queued.data as Job;
    const isFinal = err instanceof Fault || queued.attemptsMade + 1 >= (queued.opts.attempts ?? 1);
    countFailure(job.kind, isFinal);
    if (!isFinal) {
      log.warn({ err, job }, "A job failed and will be tried again");
      throw err;
    }
    log.error({ err, job }, "A job failed for good");
    if ("target" in job) await ledger.apply(job.target, { type: "job.fail", job, problem: problemOf(err) });
    throw new UnrecoverableError(String(err));
  }

  function serve(route: string | undefined): Worker<Job<K>> {
    const worker = new Worker<Job<K>>(queueOf({ kind: handler.kind, route }), take, {
      connection: redis,
      prefix: queuePrefix,
      concurrency: handler.concurrency,
      // Another worker has a dead one's job within the lease and two checks: 13 s.
      lockDuration: jobLeaseMs,
      lockRenewTime: jobLeaseMs / 3,
      stalledInterval: 2000,
      // BullMQ would fail the job unheard, and the sweep would enqueue it again. `attend` keeps the cap instead.
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      settings: { backoffStrategy },
    });
    worker.on("error", (err) => log.debug({ err, queue: worker.name }, "Worker error"));
    // BullMQ lets a job that lost its lock run on beside the copy that took over.
    worker.on("lockRenewalFailed", (ids) => {
      for (const id of ids) worker.cancelJob(id, "Another worker has taken the job");
    });
    return worker;
  }

  const workers = (handler.routes ?? [undefined]).map(serve);
  room.share(workers);
  return {
    async close(): Promise<void> {
      closing = true;
      const closed = workers.map((worker) => worker.close(redis.status !== "ready"));
      for (const worker of workers) worker.cancelAllJobs("The worker is shutting down");
      await Promise.all(closed);
    },
  };
}

/** An unforeseen error's message may hold addresses and paths, so it goes to the log and not to the issue. */
function problemOf(error: unknown): Problem {
  return error instanceof Fault ? error.problem : { code: "infrastructure_failed" };
}
