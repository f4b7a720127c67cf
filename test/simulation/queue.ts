import { type Job, jobKey } from "../../src/core/job.ts";

/** A job at work. It yields wherever the real one awaits, and there others may go on, or it may die. */
export type Steps<T = void> = Generator<void, T>;

export interface Entry {
  job: Job;
  steps?: Steps;
  /** Whether it was added again while it ran. */
  again?: boolean;
}

/** As in BullMQ, a job that waits absorbs its twin, and one that runs is followed by one more. */
export class Queue {
  readonly #entries = new Map<string, Entry>();

  get all() {
    return [...this.#entries.values()];
  }

  ready(now: number) {
    return this.all.filter(({ job }) => !("at" in job) || job.at <= now);
  }

  add(job: Job) {
    const twin = this.#entries.get(keyOf(job));
    if (!twin) this.#entries.set(keyOf(job), { job });
    else if (twin.steps) twin.again = true;
  }

  remove({ job, again }: Entry) {
    this.#entries.delete(keyOf(job));
    if (again) this.add(job);
  }
}

function keyOf(job: Job) {
  return `${job.kind} ${jobKey(job)}`;
}
