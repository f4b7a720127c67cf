import type { Artifacts } from "../artifacts/artifacts.ts";
import type { Candidate } from "../core/candidate.ts";
import { Later } from "../core/later.ts";
import type { Attempt } from "../core/state.ts";
import { routesOf } from "../ledger/fleet.ts";
import { collect } from "./collect.ts";
import type { Services } from "./services.ts";

/** One file, so that its patch and its tree always agree. */
const name = "handover.json";

/** Long enough for a worker that died to be started again. */
const patienceMs = 120_000;

/** Stores the work so far of an attempt that this worker must let go of, since another may not reach its computer. */
export async function handOver(services: Services, target: string, attempt: string): Promise<void> {
  const { artifacts, computers, fleet, ledger, log, worker } = services;
  const base = (await ledger.read(target))?.attempts[attempt]?.base;
  const computer = (await fleet.holderOf(attempt))?.worker === worker && (await computers.open(attempt));
  if (!base || !computer) return;

  const { tree, patch, strays } = await collect(computer, base);
  const stored = { base, tree, patch: Buffer.from(patch).toString("base64") };
  await artifacts.save(attempt, name, Buffer.from(JSON.stringify(stored)));
  // Edits inside submodules fit in no patch, so such an attempt waits for this worker as long as it may.
  await fleet.hold(attempt, { worker, handedOver: !strays });
  log.info({ target, attempt }, "Handed over an attempt, with its work so far");
}

export async function handedOver(artifacts: Artifacts, attempt: string): Promise<Candidate | undefined> {
  const stored = await artifacts.load(attempt, name);
  if (!stored) return undefined;
  const { base, tree, patch } = JSON.parse(new TextDecoder().decode(stored));
  return { base, tree, patch: Buffer.from(patch, "base64") };
}

/**
 * Comes before going on with an attempt that another worker began. If its work is only in a computer that is out of
 * reach, the job is left for that worker, for as long as it may still take it.
 */
export async function takeOver(services: Services, { id, base, route }: Attempt): Promise<void> {
  const { computers, config, fleet, log, worker } = services;
  const holder = base ? await fleet.holderOf(id) : undefined;
  if (!holder || holder.worker === worker) return;

  const computer = await computers.open(id);
  if (!holder.handedOver) {
    if (computer && config.OPEN_SANDBOX_URL) return fleet.hold(id, { worker, handedOver: false });
    const other = (await fleet.workers()).find((record) => record.id === holder.worker);
    const mayReturn = other && (other.state !== "offline" || Date.now() < other.seenAt + patienceMs);
    if (mayReturn && routesOf(other).includes(route)) throw new Later("Its computer is another worker's", 1000);
    // A data folder that was given a new id still has the computers of its old one, and in them the only copy.
    const inherited = (await computers.survey()).some((one) => one.name === id && one.doubt === "foreign");
    if (inherited) return fleet.hold(id, { worker, handedOver: false });
    log.warn({ attempt: id, holder: holder.worker }, "Going on without the worker that has this attempt's computer");
  }
  // It is from an earlier turn of this worker's, or it calls another worker's gateway.
  await computer?.release();
}
