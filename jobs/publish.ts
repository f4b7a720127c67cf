import { gatheredAt } from "../src/core/gathering.ts";
import { publishIsDue } from "../src/core/landing.ts";
import { checker, routesOfWorker } from "../src/core/route.ts";
import type { Handler } from "../src/ledger/workers.ts";
import { land } from "../src/steps/land.ts";
import type { Services } from "../src/steps/services.ts";
import { giveUpSlot, inSlot } from "../src/steps/slot.ts";
import { untilStopped } from "../src/steps/until-stopped.ts";

/** Checks a target's candidates and pushes them to its branch. Once they have gathered, it goes first in the line for a computer. */
export function publishJob(services: Services): Handler<"publish"> {
  return {
    kind: "publish",
    concurrency: 10,
    routes: routesOfWorker(checker, services.config.FACTORY_WORKER_LABELS),
    async run(job, letGo): Promise<void> {
      const target = await services.ledger.read(job.target);
      if (!target || !publishIsDue(target)) return giveUpSlot(services, job);
      const at = gatheredAt(target);
      if (at > Date.now()) {
        // Any receipt before then makes this job due again too.
        await services.queues.add({ kind: "timer", target: target.id, at });
        return giveUpSlot(services, job);
      }
      await inSlot(services, { job, place: target.place, rank: 0 }, () =>
        untilStopped(services, target.id, letGo, (signal) => land(services, target, signal), publishIsDue),
      );
    },
  };
}
