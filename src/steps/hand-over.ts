import type { Artifacts } from "../artifacts/artifacts.ts";
import type { Computer } from "../computers/computer.ts";
import type { Candidate } from "../core/candidate.ts";
import { Later } from "../core/later.ts";
import type { Attempt } from "../core/state.ts";
import { routesOf } from "../ledger/fleet.ts";
import { type Collected, collect } from "./collect.ts";
import { keepSuperseded } from "./rescue.ts";
import type { Services } from "./services.ts";

/** One file, so that its patch and its tree always agree. */
const name = "handover.json";

/** Long enough for a worker that died to be started again. Going on without it loses about as much work. */
const patienceMs = 60_000;

/** Stores the work so far of an attempt that this worker must let go of, since another may not reach its computer. */
export async function handOver(services: Services, target: string, attempt: string): Promise<void> {
  const { fleet, ledger, log, worker } = services;
  const base = (await ledger.read(target))?.attempts[attempt]?.base;
  const computer = base && (await heldComputer(services, attempt));
  if (!base || !computer) return;

  const { strays } = await storeWork(services, computer, base);
  // Edits inside submodules fit in no patch, so such an attempt waits for this worker as long as it may.
  await fleet.hold(attempt, { worker, handedOver: !strays });
  log.info({ target, attempt }, "Handed over an attempt, with its work so far");
}

/** The attempt's computer, if it is here and has the latest work. */
export async function heldComputer(
  { computers, fleet, worker }: Services,
  attempt: string,
): Promise<Computer | undefined> {
  const holder = await fleet.holderOf(attempt);
  return holder && (holder.worker !== worker || holder.furnishing) ? undefined : computers.open(attempt);
}

/** Stores what another computer needs in order to go on, unless it is the tree that is stored already. */
export async function storeWork(
  { artifacts }: Services,
  computer: Computer,
  base: string,
  storedTree?: string,
): Promise<Collected> {
  const collected = await collect(computer, base);
  const { tree, patch } = collected;
  if (tree === storedTree) return collected;
  const stored = { base, tree, patch: Buffer.from(patch).toString("base64") };
  await artifacts.save(computer.name, name, Buffer.from(JSON.stringify(stored)));
  return collected;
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
  if (!base || !holder || (holder.worker === worker && !holder.furnishing)) return;

  const computer = await computers.open(id);
  if (config.OPEN_SANDBOX_URL || holder.worker === worker) {
    // Every worker sees the same computer, so there is nobody to wait for.
    if (holder.furnishing) return computer?.release();
    return fleet.hold(id, { worker, handedOver: false });
  }
  if (!holder.handedOver) {
    const other = (await fleet.workers()).find((record) => record.id === holder.worker);
    const mayReturn = other && (other.state !== "offline" || Date.now() < other.seenAt + patienceMs);
    if (mayReturn && routesOf(other).includes(route)) throw new Later("Its computer is another worker's", 1000);
    // A data folder that was given a new id still has the computers of its old one, and in them the only copy.
    const inherited = (await computers.survey()).some((one) => one.name === id && one.doubt === "foreign");
    if (inherited) return fleet.hold(id, { worker, handedOver: false });
    log.warn({ attempt: id, holder: holder.worker }, "Going on without the worker that has this attempt's computer");
  }
  // One that is here is from an earlier turn of this worker's.
  if (computer) await keepSuperseded(services, computer, base);
  await computer?.release();
}
