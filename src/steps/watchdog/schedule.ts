import type { Job } from "../../core/job.ts";
import type { Books } from "../services.ts";

/** A sweep that the clock began is `routine`. Any other has a reason to expect news, and lists everything afresh. */
export type Sweep = Job<"discovery"> & { routine?: boolean };

export const sweepEveryMs = 60_000;

/** Until the loss of Redis's data is noticed, a new trigger counts as an old one. So it is looked for this often. */
export const vigilEveryMs = 1000;

/** Sweeps overlap by this much, since GitHub's clock is not ours and its lists can lag. */
export const overlapMs = 15_000;

const routine: Sweep = { kind: "discovery", routine: true };

export async function startSweeps({ queues, repositories }: Books): Promise<void> {
  await repositories.epoch();
  await queues.add({ kind: "discovery" });
  await queues.repeat(routine, sweepEveryMs);
}

/** The schedule lives in Redis, so it is lost with the rest. True if it had to be made again. */
export async function restoreSweeps(books: Books): Promise<boolean> {
  if (await books.queues.repeats(routine)) return false;
  await startSweeps(books);
  return true;
}
