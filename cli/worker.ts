import { join } from "node:path";
import { attemptJob } from "../jobs/attempt.ts";
import { discoveryJob, sweepEveryMs } from "../jobs/discovery.ts";
import { mirrorJob } from "../jobs/mirror.ts";
import { publishJob } from "../jobs/publish.ts";
import { reconcileJob } from "../jobs/reconcile.ts";
import { codex } from "../src/agents/codex/codex.ts";
import { openArtifacts } from "../src/artifacts/artifacts.ts";
import { lacksModelKey } from "../src/config/config.ts";
import type { JobKind } from "../src/core/job.ts";
import { RepositoryCache } from "../src/git/repository-cache.ts";
import { connect } from "../src/ledger/connect.ts";
import { Signals } from "../src/ledger/signals.ts";
import { type Handler, work } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";
import type { Foundation } from "./foundation.ts";
import { gatewayOf } from "./gateway.ts";
import { openComputers } from "./open-computers.ts";
import type { Teardown } from "./teardown.ts";

const jobs: { [K in JobKind]: (services: Services) => Handler<K> } = {
  discovery: discoveryJob,
  reconcile: reconcileJob,
  attempt: attemptJob,
  publish: publishJob,
  mirror: mirrorJob,
};

/** Runs every kind of job, with a gateway for its computers. */
export async function startWorker(foundation: Foundation, teardown: Teardown): Promise<void> {
  const { config, redis, ledger, queues, log } = foundation;
  if (lacksModelKey(config)) log.warn("OPENAI_API_KEY is not set, so no attempt can start");

  const services = await equip(foundation, teardown);
  const workers = Object.values(jobs).map((job) => work<JobKind>(job(services), redis, ledger, log));
  teardown.add(() => Promise.all(workers.map((worker) => worker.close())));

  await queues.add({ kind: "discovery" });
  await queues.repeat({ kind: "discovery" }, sweepEveryMs);
}

async function equip(foundation: Foundation, teardown: Teardown): Promise<Services> {
  const { config, redisUrl, log } = foundation;
  const folder = (name: string): string => join(config.FACTORY_DATA, name);

  const computers = await openComputers(config, gatewayOf(foundation), teardown);
  await computers.verify();

  const subscriber = await connect(redisUrl, log);
  teardown.add(() => subscriber.disconnect());

  return {
    ...foundation,
    computers,
    agent: codex,
    signals: await Signals.listen(subscriber),
    cache: new RepositoryCache(folder("repositories"), { env: config.gitEnvironment }),
    artifacts: openArtifacts(folder("artifacts")),
  };
}
