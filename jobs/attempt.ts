import { probeOf } from "../src/core/inquiry/inquiry.ts";
import { liveAttempts, taskOf } from "../src/core/lookup.ts";
import { routesOfWorker } from "../src/core/route.ts";
import type { Attempt, Ending, Target } from "../src/core/state.ts";
import { confirmLease } from "../src/ledger/lease.ts";
import type { Handler } from "../src/ledger/workers.ts";
import { handOver, takeOver } from "../src/steps/hand-over.ts";
import { keepReport } from "../src/steps/keep-report.ts";
import { keepWork } from "../src/steps/keep-work.ts";
import { mergeBase } from "../src/steps/merge-base.ts";
import { runAgent } from "../src/steps/run-agent.ts";
import type { Services } from "../src/steps/services.ts";
import { endingName, once } from "../src/steps/shelf.ts";
import { giveUpSlot, inSlot } from "../src/steps/slot.ts";

/** Runs the agent on one task. It stores, then writes the receipt, then releases the computer. */
export function attemptJob(services: Services): Handler<"attempt"> {
  const { ledger, artifacts, computers, fleet, grants, agents, config, secrets, log } = services;

  function stored<T>(attempt: string, name: string, make: () => Promise<T>): Promise<T> {
    return once(artifacts, attempt, name, async () => secrets.redactAll(await make()));
  }

  async function runOrHandOver(target: Target, attempt: Attempt, letGo: AbortSignal): Promise<Ending> {
    try {
      return await runAgent(services, target, attempt, letGo);
    } catch (error) {
      if (!letGo.aborted || probeOf(target, attempt)) throw error;
      // A job that was lost is not ours to hand over. If Redis was emptied, the sweep keeps its work.
      await confirmLease();
      await handOver(services, target.id, attempt.id).catch((err) =>
        log.warn({ err, attempt: attempt.id }, "Could not hand over an attempt. Its work stays in its computer."),
      );
      throw error;
    }
  }

  async function carryOut(target: Target, attempt: Attempt, signal: AbortSignal): Promise<void> {
    const { id } = attempt;
    const outcome = await stored(id, "outcome.json", async () => {
      const merges = taskOf(target, attempt.task).followUp?.merges;
      if (merges && !attempt.after) return mergeBase(services, target, attempt, merges);
      await takeOver(services, attempt);
      const ending = await stored(id, endingName, () => runOrHandOver(target, attempt, signal));
      const now = (await ledger.read(target.id)) ?? target;
      const probe = probeOf(target, attempt);
      return probe ? keepReport(services, now, { attempt: id, probe }, ending) : keepWork(services, now, id, ending);
    });
    await ledger.apply(target.id, { type: "attempt.end", attempt: id, ...outcome, usage: await grants.used(id) });
    await fleet.dropBookmark(id);
    if (!outcome.keptUntil) await (await computers.open(id))?.release();
  }

  return {
    kind: "attempt",
    concurrency: config.FACTORY_ATTEMPTS_AT_ONCE,
    routes: agents.flatMap(({ name }) => routesOfWorker(name, config.FACTORY_WORKER_LABELS)),
    async run(job, signal): Promise<void> {
      const target = await ledger.read(job.target);
      const attempt = target && liveAttempts(target).find(({ id }) => id === job.attempt);
      if (!target || !attempt) return giveUpSlot(services, job);
      // Clearing up after a stop makes no computer, so it waits for none.
      if (attempt.cancelled) return carryOut(target, attempt, signal).finally(() => giveUpSlot(services, job));
      const wish = { job, place: target.place, rank: attempt.queuedAt, delivers: !probeOf(target, attempt) };
      await inSlot(services, wish, () => carryOut(target, attempt, signal));
    },
  };
}
