import { AsyncLocalStorage } from "node:async_hooks";
import { type Logger, symbols } from "pino";
import { targetId } from "../core/address.ts";
import type { Job } from "../core/job.ts";

const current = new AsyncLocalStorage<object>();

/** Runs a job's work so that each line that it logs, however deep, can name the job. */
export function asJob<T>(job: Job, work: () => T): T {
  const target = "target" in job ? job.target : "address" in job ? targetId(job.address) : undefined;
  return current.run({ queue: job.kind, target, attempt: "attempt" in job ? job.attempt : undefined }, work);
}

/** Makes this logger and its children add the running job's kind, target and attempt to every line. */
export function nameJobsIn(log: Logger): void {
  // A copy, since pino writes the line's own fields into it.
  Reflect.set(log, symbols.mixinSym, () => ({ ...current.getStore() }));
}
