import { join } from "node:path";
import { attemptJob } from "../jobs/attempt.ts";
import { discoveryJob, sweepEveryMs } from "../jobs/discovery.ts";
import { mirrorJob } from "../jobs/mirror.ts";
import { publishJob } from "../jobs/publish.ts";
import { reconcileJob } from "../jobs/reconcile.ts";
import { codex } from "../src/agents/codex/codex.ts";
import { codexPrograms } from "../src/agents/codex/programs.ts";
import { openArtifacts } from "../src/artifacts/artifacts.ts";
import { localComputers } from "../src/computers/local/local-computers.ts";
import { lacksModelKey } from "../src/config/config.ts";
import type { JobKind } from "../src/core/job.ts";
import { createGateway } from "../src/gateway/gateway.ts";
import { RepositoryCache } from "../src/git/repository-cache.ts";
import { connect } from "../src/ledger/connect.ts";
import { Grants } from "../src/ledger/grants.ts";
import { Signals } from "../src/ledger/signals.ts";
import { type Handler, work } from "../src/ledger/workers.ts";
import { listen } from "../src/server/listen.ts";
import type { Services } from "../src/steps/services.ts";
import type { Foundation } from "./foundation.ts";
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
  const { config, redis, redisUrl, log } = foundation;
  const folder = (name: string): string => join(config.FACTORY_DATA, name);

  const grants = new Grants(redis);
  const provider = { baseUrl: config.OPENAI_BASE_URL, key: config.OPENAI_API_KEY, header: "authorization" };
  const gateway = teardown.closing(await listen(createGateway({ grants, provider, log }), "127.0.0.1", 0));

  const computers = teardown.closing(
    localComputers({ folder: folder("computers"), gatewayPort: gateway.port, programs: codexPrograms() }),
  );
  await computers.verify();

  const subscriber = await connect(redisUrl, log);
  teardown.add(() => subscriber.disconnect());

  return {
    ...foundation,
    grants,
    computers,
    agent: codex,
    signals: await Signals.listen(subscriber),
    cache: new RepositoryCache(folder("repositories"), { env: config.gitEnvironment }),
    artifacts: openArtifacts(folder("artifacts")),
  };
}
