import type { Logger } from "pino";
import { confirmLease } from "../../ledger/lease.ts";

/** One that fails must not hold up the rest. The next sweep tries it again. True if none failed. */
export async function tryEach<T>(log: Logger, items: T[], act: (item: T) => Promise<unknown>): Promise<boolean> {
  let whole = true;
  for (const item of items) {
    await act(item).catch(async (err) => {
      // A sweep that is no longer this worker's ends here.
      await confirmLease();
      whole = false;
      log.warn({ err, item }, "The sweep had to skip something");
    });
  }
  return whole;
}
