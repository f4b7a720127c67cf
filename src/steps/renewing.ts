import type { Logger } from "pino";
import { holdsLease } from "../ledger/lease.ts";

/** A dead worker's slot, and its computers' tokens, last no longer than this. */
export const leaseMs = 30_000;

/** Keeps something from lapsing until `work` ends, for as long as the job is this worker's. */
export async function renewing<T>(log: Logger, renew: () => Promise<unknown>, work: () => Promise<T>): Promise<T> {
  async function renewIfOurs(): Promise<void> {
    if (await holdsLease()) await renew();
  }
  const timer = setInterval(() => renewIfOurs().catch((err) => log.warn({ err }, "A renewal failed")), leaseMs / 3);
  return work().finally(() => clearInterval(timer));
}
