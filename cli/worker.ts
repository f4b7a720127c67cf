import { readFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { setTimeout } from "node:timers/promises";
import type { Logger } from "pino";
import { attemptJob } from "../jobs/attempt.ts";
import { auditJob } from "../jobs/audit.ts";
import { commandJob } from "../jobs/command.ts";
import { discoveryJob } from "../jobs/discovery.ts";
import { hookJob } from "../jobs/hook.ts";
import { mirrorJob } from "../jobs/mirror.ts";
import { publishJob } from "../jobs/publish.ts";
import { reconcileJob } from "../jobs/reconcile.ts";
import { rerunJob } from "../jobs/rerun.ts";
import { superviseJob } from "../jobs/supervise.ts";
import { timerJob } from "../jobs/timer.ts";
import { type Config, lacksModelKey } from "../src/config/config.ts";
import type { JobKind } from "../src/core/job.ts";
import { Fault } from "../src/core/problem.ts";
import { Capacity } from "../src/ledger/capacity.ts";
import { connect } from "../src/ledger/connect.ts";
import { Presence } from "../src/ledger/presence.ts";
import { Signals } from "../src/ledger/signals.ts";
import { type Handler, work } from "../src/ledger/workers.ts";
import { archiveFinished } from "../src/steps/archive-finished.ts";
import { connectedComputers } from "../src/steps/connected-computers.ts";
import { expireArtifacts } from "../src/steps/expire-artifacts.ts";
import { fencedComputers } from "../src/steps/fenced-computers.ts";
import type { Services } from "../src/steps/services.ts";
import { sweepComputers } from "../src/steps/sweep-computers.ts";
import { tendFlaws } from "../src/steps/tend-flaws.ts";
import { Turns } from "../src/steps/turns.ts";
import { restoreSweeps, startSweeps, sweepEveryMs, vigilEveryMs } from "../src/steps/watchdog/schedule.ts";
import { packaged } from "../src/text/packaged.ts";
import { findAgents } from "./agents.ts";
import { tryBucket } from "./artifacts.ts";
import { openCache } from "./cache.ts";
import { existingApp } from "./existing-app.ts";
import { type Foundation, lay } from "./foundation.ts";
import { gatewayOf } from "./gateway.ts";
import { claimIdentity } from "./identity.ts";
import { observe } from "./observe.ts";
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

const expireEveryMs = 6 * 3_600_000;
const archiveEveryMs = 3_600_000;

export async function worker(config: Config, log: Logger, teardown: Teardown): Promise<void> {
  if (!config.REDIS_URL) throw new Fault("redis_url_missing");
  const foundation = await lay(config, await existingApp(config), log, teardown);
  const markReady = await observe(foundation, teardown);
  // With bad credentials a worker would take jobs only to fail them.
  await foundation.github.botLogin();
  await startWorker(foundation, teardown);
  markReady();
  log.info("Factory is ready");
}

/** Runs every kind of job, with a gateway for its computers. */
export async function startWorker(foundation: Foundation, teardown: Teardown): Promise<void> {
  const { config, redis, ledger, log } = foundation;
  const id = await claimIdentity(config.FACTORY_DATA, teardown);
  if (lacksModelKey(config)) log.warn("OPENAI_API_KEY is not set, so Codex, Pi and the supervisor cannot run here");
  await checkStorage(foundation, id);

  const { services, presence } = await equip(foundation, id, teardown);
  // Commands wait for a Redis that is away, and a shutdown must not.
  teardown.add(() => Promise.race([presence.become("offline"), setTimeout(1000)]));
  await presence.become("working");

  const handlers = Object.values(jobs).map((job): Handler<JobKind> => job(services));
  const workers = handlers.map((handler) => work(counted(handler, presence), redis, ledger, log));
  teardown.add(async () => {
    log.info({ attempts: presence.busy }, "Taking no more jobs, and handing over those that run");
    void presence.become("leaving");
    await Promise.all(workers.map((worker) => worker.close()));
    log.info("The worker has stopped");
  });

  function chore(everyMs: number, failure: string, act: () => Promise<void>): Promise<void> {
    const run = (): Promise<void> => act().catch((err) => log.warn({ err }, failure));
    const timer = setInterval(run, everyMs);
    teardown.add(() => clearInterval(timer));
    return run();
  }
  const spared = new Map<string, number>();
  // Not jobs, since a local computer or folder can be seen only by the worker that has it.
  void chore(expireEveryMs, "Could not delete old artifacts", () => expireArtifacts(foundation, Date.now(), spared));
  void chore(archiveEveryMs, "Could not archive finished targets", () => archiveFinished(foundation, Date.now()));
  void chore(sweepEveryMs, "Could not look at damaged targets", () => tendFlaws(foundation));
  await chore(sweepEveryMs, "Could not sweep the computers", () => sweepComputers(services));

  await startSweeps(services);
  await chore(vigilEveryMs, "Could not restore the sweeps", async () => {
    if (redis.status === "ready" && (await restoreSweeps(services))) {
      log.warn("Redis has lost its data. Runs that were under way go on once a writer says /factory run.");
    }
  });
}

/** An attempt counts from when it is taken, so those that prepare do too. */
function counted(handler: Handler<JobKind>, presence: Presence): Handler<JobKind> {
  if (handler.kind !== "attempt") return handler;
  return { ...handler, run: (...given) => presence.busyWith(() => handler.run(...given)) };
}

async function checkStorage({ config, artifacts, fleet, log }: Foundation, id: string): Promise<void> {
  if (config.FACTORY_S3_BUCKET) return tryBucket(artifacts, id);
  const others = (await fleet.workers()).filter((worker) => worker.id !== id && worker.state === "working");
  if (others.length === 0) return;
  log.warn(
    { others: others.map(({ name }) => name) },
    "Other workers are running and FACTORY_S3_BUCKET is not set. A candidate is lost whenever another worker is to land it. Give them all one bucket.",
  );
}

async function equip(
  foundation: Foundation,
  id: string,
  teardown: Teardown,
): Promise<{ services: Services; presence: Presence }> {
  const { config, redisUrl, log } = foundation;

  const gateway = gatewayOf(foundation);
  const computers = await openComputers(config, gateway, teardown, foundation.deployment);
  await computers.verify();

  const subscriber = await connect(redisUrl, log);
  teardown.add(() => subscriber.disconnect());

  const found = await findAgents(config, computers, log);
  const services: Services = {
    ...foundation,
    worker: id,
    computers: fencedComputers(connectedComputers(computers, foundation)),
    // A rented computer starts on the server's cores.
    starts: new Turns(config.OPEN_SANDBOX_URL ? Infinity : availableParallelism()),
    gateway: gateway.fetch,
    agents: found.map(({ agent }) => agent),
    capacity: new Capacity(foundation.redis),
    signals: await Signals.listen(subscriber),
    cache: await openCache(config, log, teardown),
  };
  const description = {
    id,
    name: config.FACTORY_WORKER_NAME,
    version: JSON.parse(await readFile(packaged("package.json"), "utf8")).version,
    labels: config.FACTORY_WORKER_LABELS,
    agents: found.map(({ agent, version }) => ({ name: agent.name, version })),
    capacity: config.FACTORY_ATTEMPTS_AT_ONCE,
  };
  return { services, presence: new Presence(foundation.fleet, description, () => services.cache.ids(), log) };
}
