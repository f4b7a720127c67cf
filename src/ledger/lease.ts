import { AsyncLocalStorage } from "node:async_hooks";
import type { Redis } from "ioredis";
import { Later } from "../core/later.ts";

/** A worker that is silent this long has lost its jobs. It renews them three times as often. */
export const jobLeaseMs = 9000;
/** For how long Redis's word that a lease holds is taken. */
const freshMs = 1000;

/** A worker's hold on one job: BullMQ's lock, which holds the worker's token for as long as the job is its own. */
interface Lease {
  redis: Redis;
  key: string;
  token: string;
}

export class LeaseLost extends Later {
  constructor() {
    super("Another worker has taken the job", 0);
  }
}

const current = new AsyncLocalStorage<Lease | undefined>();

/** Runs a job's work, so that each of its effects, however deep, can ask whether the job is still this worker's. */
export function underLease<T>(lease: Lease | undefined, work: () => T): T {
  return current.run(lease, work);
}

export function currentLease(): Lease | undefined {
  return current.getStore();
}

/**
 * Comes last before an effect that others would see. A frozen worker wakes in the middle of its job, long before
 * BullMQ tells it of the loss. Outside a job it does nothing.
 */
export async function confirmLease(): Promise<void> {
  if (!(await holdsLease())) throw new LeaseLost();
}

export async function holdsLease(): Promise<boolean> {
  const lease = currentLease();
  if (!lease) return true;
  const asked = performance.now();
  if (!(await isHeld(lease))) return false;
  // A worker that froze while it was asking wakes to an old answer.
  return performance.now() - asked < freshMs || isHeld(lease);
}

async function isHeld({ redis, key, token }: Lease): Promise<boolean> {
  return (await redis.get(key)) === token;
}
