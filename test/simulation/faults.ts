import type { InputType } from "../../src/core/input.ts";
import type { World } from "./world.ts";

/** What a worker that lost its job, and does not know it yet, may still report. */
const repeatable: InputType[] = ["snapshot", "command", "attempt.end", "branch.read", "candidate.refuse"];

export const faults = {
  /** A worker dies between two steps of a job, and another begins it again. */
  kill({ queue, dice, reached }: World) {
    const entry = dice.any(queue.all.filter(({ steps }) => steps));
    if (!entry) return;
    entry.steps = undefined;
    reached.add(`${entry.job.kind} job killed`);
  },

  /** A job is never enqueued, or is lost in mid-run. Only the sweep brings it back. */
  lose({ queue, dice }: World) {
    const entry = dice.any(queue.all);
    if (entry) queue.remove({ job: entry.job });
  },

  /** A job runs out of retries. */
  giveUp(world: World) {
    const entry = world.dice.any(world.queue.ready(world.github.now));
    if (!entry) return;
    const { job } = entry;
    world.reached.add(`${job.kind} job given up`);
    if ("target" in job) world.apply({ type: "job.fail", job, problem: { code: "infrastructure_failed" } });
    world.queue.remove(entry);
    // What is due after the failure is enqueued while the job still runs.
    if ("target" in job) world.apply({ type: "tick" });
  },

  /** An input comes again, long after its time. */
  repeat(world: World) {
    const input = world.dice.any(world.inputs.filter(({ type }) => repeatable.includes(type)).slice(-12));
    if (input) world.apply(input);
    world.lookAgain();
  },
};
