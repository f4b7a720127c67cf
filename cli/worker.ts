import { attemptJob } from "../jobs/attempt.ts";
import { auditJob } from "../jobs/audit.ts";
import { commandJob } from "../jobs/command.ts";
import { discoveryJob, sweepEveryMs } from "../jobs/discovery.ts";
import { hookJob } from "../jobs/hook.ts";
import { mirrorJob } from "../jobs/mirror.ts";
import { publishJob } from "../jobs/publish.ts";
import { reconcileJob } from "../jobs/reconcile.ts";
import { rerunJob } from "../jobs/rerun.ts";
import { superviseJob } from "../jobs/supervise.ts";
import { timerJob } from "../jobs/timer.ts";
import { lacksModelKey } from "../src/config/config.ts";
import type { JobKind } from "../src/core/job.ts";
import { Capacity } from "../src/ledger/capacity.ts";
import { connect } from "../src/ledger/connect.ts";
import { Signals } from "../src/ledger/signals.ts";
import { type Handler, work } from "../src/ledger/workers.ts";
import { connectedComputers } from "../src/steps/connected-computers.ts";
import type { Services } from "../src/steps/services.ts";
import { sweepComputers } from "../src/steps/sweep-computers.ts";
import { findAgents } from "./agents.ts";
import { openCache } from "./cache.ts";
import type { Foundation } from "./foundation.ts";
import { gatewayOf } from "./gateway.ts";
import { openComputers } from "./open-computers.ts";
import type { Teardown } from "./teardown.ts";

const jobs: { [K in JobKind]: (services: Services) => Handler<K> } = {
  discovery: discoveryJob,
  reconcile: reconcileJob,
  command: commandJob,
  rerun: rerunJob,
  attempt: attemptJob,
  publish: publishJob,
  supervise: superviseJob,
  audit: auditJob,
  hook: hookJob,
  mirror: mirrorJob,
  timer: timerJob,
};

/** Runs every kind of job, with a gateway for its computers. */
export async function startWorker(foundation: Foundation, teardown: Teardown): Promise<void> {
  const { config, redis, ledger, queues, log } = foundation;
  if (lacksModelKey(config)) log.warn("OPENAI_API_KEY is not set, so no attempt can start");

  const services = await equip(foundation, teardown);
  const workers = Object.values(jobs).map((job) => work<JobKind>(job(services), redis, ledger, log));
  teardown.add(() => Promise.all(workers.map((worker) => worker.close())));

  // Not a job, since a local computer can be seen only by the worker that has it.
  const tidy = (): Promise<void> =>
    sweepComputers(services).catch((err) => log.warn({ err }, "Could not sweep the computers"));
  const tidying = setInterval(tidy, sweepEveryMs);
  teardown.add(() => clearInterval(tidying));
  await tidy();

  await queues.add({ kind: "discovery" });
  await queues.repeat({ kind: "discovery" }, sweepEveryMs);
}

async function equip(foundation: Foundation, teardown: Teardown): Promise<Services> {
  const { config, redisUrl, log } = foundation;

  const gateway = gatewayOf(foundation);
  const computers = await openComputers(config, gateway, teardown, foundation.deployment);
  await computers.verify();

  const subscriber = await connect(redisUrl, log);
  teardown.add(() => subscriber.disconnect());

  return {
    ...foundation,
    computers: connectedComputers(computers, foundation),
    gateway: gateway.fetch,
    agents: (await findAgents(config, computers, log)).map(({ agent }) => agent),
    capacity: new Capacity(foundation.redis),
    signals: await Signals.listen(subscriber),
    cache: await openCache(config, log, teardown),
  };
}
