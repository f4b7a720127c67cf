import type { Handler } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";

/** Puts one question to the supervisor. */
export function superviseJob(_services: Services): Handler<"supervise"> {
  return { kind: "supervise", concurrency: 5, async run(): Promise<void> {} };
}
