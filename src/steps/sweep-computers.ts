import type { Computers, Workspace } from "../computers/computer.ts";
import { type Found, reasonOf, spentComputers } from "../core/kept.ts";
import { surplusWarmStarts } from "../core/warm-start.ts";
import { lookUpWorkspace } from "./look-up-workspace.ts";
import { keepSuperseded, rescue } from "./rescue.ts";
import type { Services } from "./services.ts";

type Parts = Pick<Services, "computers" | "ledger" | "artifacts" | "cache" | "log" | "fleet" | "worker" | "config">;

/** A rescue can outlast the time between sweeps, and a second one would halt it. */
const sweeping = new WeakSet<Computers>();

/** Releases the computers that are ours and whose work is safe, then trims the repository cache and the warm starts. */
export async function sweepComputers(parts: Parts): Promise<void> {
  if (sweeping.has(parts.computers)) return;
  sweeping.add(parts.computers);
  try {
    await rescueWork(parts);
    await releaseSpent(parts);
    await trimCache(parts);
    await trimWarmStarts(parts);
  } finally {
    sweeping.delete(parts.computers);
  }
}

/** Stores the diff of each computer that no job has collected. */
async function rescueWork(parts: Parts): Promise<void> {
  const { computers, artifacts, log } = parts;
  await each(parts, await computers.survey(), async (workspace) => {
    const { name, commit } = workspace;
    const found = await lookUpWorkspace(parts, workspace);
    const computer = reasonOf(found, Date.now()) === "unexamined" && (await computers.open(name));
    if (computer && commit) {
      found.rescue = await rescue(artifacts, computer, commit);
      log.info({ name, ...found.rescue }, "Looked for work in a computer that no job collected");
    }
    if (reasonOf(found, Date.now()) === "uncollected") await workspace.strand();
  });
}

/** It looks afresh, since a name may have gone to a new computer during a rescue. */
async function releaseSpent(parts: Parts): Promise<void> {
  const found: (Workspace & Found)[] = [];
  await each(parts, await parts.computers.survey(), async (one) => found.push(await lookUpWorkspace(parts, one)));
  const names = spentComputers(found, Date.now());
  const spent = found.filter(({ name }) => names.includes(name));
  await each(parts, spent, async (one) => {
    await keepIfSuperseded(parts, one);
    await one.remove();
  });
}

/** What the receipts call stored is the work of the holder's computer. A local one here is another. */
async function keepIfSuperseded(parts: Parts, { name, commit }: Workspace): Promise<void> {
  const holder = await parts.fleet.holderOf(name);
  if (!commit || !holder || holder.worker === parts.worker || parts.config.OPEN_SANDBOX_URL) return;
  const computer = await parts.computers.open(name);
  if (computer) await keepSuperseded(parts, computer, commit);
}

/** One that fails must not hold up the rest. The next sweep tries it again. */
async function each({ log }: Parts, all: Workspace[], act: (one: Workspace) => Promise<unknown>): Promise<void> {
  for (const one of all) await act(one).catch((err) => log.warn({ err, name: one.name }, "Could not sweep a computer"));
}

/** A job can pause for hours between two git commands, so every repository with a job due is needed. */
async function trimCache({ computers, ledger, cache, log }: Parts): Promise<void> {
  const [targets, workspaces] = await Promise.all([ledger.busy(), computers.survey()]);
  const repositories = await cache.trim({
    ids: targets.map((id) => Number.parseInt(id, 10)),
    objects: workspaces.flatMap(({ borrows }) => borrows ?? []),
  });
  if (repositories.length > 0) log.info({ repositories }, "Evicted repositories from the cache");
}

async function trimWarmStarts({ computers: { warmStarts } }: Parts): Promise<void> {
  await warmStarts?.drop(surplusWarmStarts(await warmStarts.list(), Date.now()));
}
