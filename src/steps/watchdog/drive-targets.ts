import type { Services } from "../services.ts";
import { reclaimSlots } from "../slot.ts";
import { tryEach } from "./try-each.ts";

/** The part of a sweep that needs only Redis: whatever should have a job gets one. */
export async function driveTargets(services: Services): Promise<void> {
  const { fleet, ledger, queues, log } = services;
  await reclaimSlots(services);
  await fleet.prune();
  const served = await fleet.served();
  await tryEach(log, await ledger.busy(), (target) => ledger.apply(target, { type: "tick", served }));
  await queues.revive(Date.now());
}
