import { isDue } from "../src/core/due.ts";
import type { Handler } from "../src/ledger/workers.ts";
import { land } from "../src/steps/land.ts";
import type { Services } from "../src/steps/services.ts";

/** Pushes a target's candidates to its branch. */
export function publishJob(services: Services): Handler<"publish"> {
  return {
    kind: "publish",
    concurrency: 10,
    async run(job): Promise<void> {
      const target = await services.ledger.read(job.target);
      if (target && isDue(target, job, Date.now())) await land(services, target);
    },
  };
}
