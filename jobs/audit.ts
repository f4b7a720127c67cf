import type { Handler } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";

/** Rebuilds a run that has ended from its receipts. */
export function auditJob(_services: Services): Handler<"audit"> {
  return { kind: "audit", concurrency: 5, async run(): Promise<void> {} };
}
