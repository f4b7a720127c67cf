import type { Config } from "../config/config.ts";
import { type Place, targetId } from "../core/address.ts";
import { type Job, jobKey } from "../core/job.ts";
import type { Claim } from "../ledger/capacity.ts";
import { confirmLease } from "../ledger/lease.ts";
import { leaseMs, renewing } from "./renewing.ts";
import type { Services } from "./services.ts";

interface Wish {
  job: Job;
  place: Place;
  /** The lowest goes first. */
  rank: number;
  /** False for work that takes none of the repository's places for targets. */
  delivers?: boolean;
}

/**
 * Runs `use` in one of the deployment's slots for computers. With none free it returns at once, so a waiting job
 * holds no worker. It keeps its place in the line, and is enqueued again when its turn comes.
 */
export async function inSlot(services: Services, wish: Wish, use: () => Promise<void>): Promise<void> {
  const { job, rank } = wish;
  const { capacity, config, log } = services;
  const id = jobKey(job);
  const { held, woken } = await capacity.claim({ id, rank, limits: limitsOf(config, wish), holder: job }, leaseMs);
  await wake(services, woken);
  if (!held) return;

  try {
    await renewing(log, () => capacity.renew(id, leaseMs), use);
  } finally {
    await giveUpSlot(services, job);
  }
}

/** The slot goes with the job, so a worker that has lost the job leaves it alone. */
export async function giveUpSlot(services: Services, job: Job): Promise<void> {
  await confirmLease();
  await wake(services, await services.capacity.release(jobKey(job)));
}

/** Gives the slots of dead workers to those who wait. */
export async function reclaimSlots(services: Services): Promise<void> {
  await wake(services, await services.capacity.admit());
}

async function wake({ queues }: Services, jobs: Job[]): Promise<void> {
  for (const job of jobs) await queues.add(job);
}

function limitsOf(config: Config, { place, delivers = true }: Wish): Claim<Job>["limits"] {
  const owner = place.repository.toLowerCase().split("/")[0];
  const override = config.FACTORY_COMPUTERS_BY_ORG.find(({ organisation }) => organisation === owner);
  const computers = [
    { scope: "all", most: config.FACTORY_COMPUTERS },
    { scope: `organisation:${owner}`, most: override?.limit ?? config.FACTORY_COMPUTERS_PER_ORG },
  ];
  if (!delivers) return computers;
  return [
    ...computers,
    { scope: `repository:${place.repositoryId}`, most: config.FACTORY_TARGETS_PER_REPOSITORY, as: targetId(place) },
  ];
}
