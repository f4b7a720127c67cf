import { type Delivery, listDeliveries, requestRedelivery } from "../../github/deliveries.ts";
import { redeliverableMs } from "../../ledger/sweeps.ts";
import type { Services } from "../services.ts";
import { overlapMs } from "./schedule.ts";

type Parts = Pick<Services, "github" | "repositories">;

const triesPerWebhook = 3;
const redeliveriesPerSweep = 50;
const pagesPerSweep = 10;

/** A delivery is listed once it has ended, so it can appear behind one that began later. */
const listingLagMs = 60_000;

/**
 * Asks GitHub to send again what Factory did not take. The log is read from the newest delivery back to where the last
 * reading began. What does not fit in one sweep is the backlog, with which the next one goes on.
 */
export async function redeliver(parts: Parts): Promise<void> {
  const { github, repositories } = parts;
  const { readUntil, backlog } = await repositories.sweeps.deliveries();
  const oldest = Math.max(readUntil - listingLagMs, await repositories.epoch(), Date.now() - redeliverableMs);
  let { cursor, newest } = backlog ?? { cursor: undefined, newest: readUntil };
  let room = redeliveriesPerSweep;
  const met = new Set<string>();

  for (let pages = 0; pages < pagesPerSweep; pages++) {
    const { deliveries, next } = await listDeliveries(github, cursor);
    const recent = deliveries.filter(({ at }) => at >= oldest);
    newest = Math.max(newest, ...recent.map(({ at }) => at));

    const failed = await stillFailed(parts, recent, met);
    for (const delivery of failed.slice(0, room)) await sendAgain(parts, delivery);
    if (failed.length > room) break;
    room -= failed.length;
    if (!next || recent.length < deliveries.length) return repositories.sweeps.saveDeliveries({ readUntil: newest });
    cursor = next;
  }
  await repositories.sweeps.saveDeliveries({ readUntil, backlog: { cursor, newest } });
}

/** A webhook's latest delivery speaks for it. `met` holds the webhooks of which a later one has been read. */
async function stillFailed({ repositories }: Parts, deliveries: Delivery[], met: Set<string>): Promise<Delivery[]> {
  const failed: Delivery[] = [];
  for (const delivery of deliveries) {
    const { guid, id, taken, repeated } = delivery;
    if (taken && repeated) await repositories.sweeps.noteTaken(guid);
    const isLatest = !met.has(guid);
    met.add(guid);
    if (isLatest && !taken && (await repositories.sweeps.mayRedeliver(guid, id, triesPerWebhook)))
      failed.push(delivery);
  }
  return failed;
}

async function sendAgain({ github, repositories }: Parts, { guid, id, at, from }: Delivery): Promise<void> {
  // The App was installed by then, so a trigger in a repository that was added during an outage is no old one.
  if (from) await repositories.witness(from, at - overlapMs);
  await repositories.sweeps.redelivering(guid, id, () => requestRedelivery(github, id));
}
