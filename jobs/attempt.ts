import { isDue } from "../src/core/due.ts";
import type { Handler } from "../src/ledger/workers.ts";
import { keepWork } from "../src/steps/keep-work.ts";
import { runAgent } from "../src/steps/run-agent.ts";
import type { Services } from "../src/steps/services.ts";
import { once } from "../src/steps/shelf.ts";

/** Runs the agent on one task. It stores, then writes the receipt, then releases the computer. */
export function attemptJob(services: Services): Handler<"attempt"> {
  const { ledger, artifacts, computers, grants, config } = services;
  return {
    kind: "attempt",
    concurrency: config.FACTORY_ATTEMPTS_AT_ONCE,
    async run(job, signal): Promise<void> {
      const { target: targetId, attempt: id } = job;
      const target = await ledger.read(targetId);
      const attempt = target?.attempts[id];
      if (!target || !attempt || !isDue(target, job)) return;

      const outcome = await once(artifacts, id, "outcome.json", async () => {
        const ending = await once(artifacts, id, "ending.json", () => runAgent(services, target, attempt, signal));
        return keepWork(services, (await ledger.read(targetId)) ?? target, id, ending);
      });
      await ledger.apply(targetId, { type: "attempt.end", attempt: id, ...outcome, usage: await grants.used(id) });
      await (await computers.open(id))?.release();
    },
  };
}
