import { type Address, targetId } from "../core/address.ts";
import { hasLabel, labels } from "../core/labels.ts";
import { mayHoldCommand } from "../text/command.ts";
import type { Books } from "./services.ts";

/** News that an issue may have changed, from a webhook or a sweep. */
export interface Hint {
  address: Address;
  /** The labels, if it is open and the news shows them. */
  labels: string[];
}

/** Asks for a fresh look at the issue, unless it is nothing to Factory. */
export async function hint({ ledger, queues }: Books, { address, labels: names }: Hint): Promise<void> {
  if (hasLabel(names, labels.agent.name) || (await ledger.knows(targetId(address)))) {
    await queues.add({ kind: "reconcile", address });
  }
}

/** Has a new comment read, if it may hold a command. Bots give none. */
export async function hintCommand(
  { queues }: Books,
  address: Address,
  { nodeId, body, byBot }: { nodeId: string; body: string; byBot: boolean },
): Promise<void> {
  if (!byBot && mayHoldCommand(body)) await queues.add({ kind: "command", address, commentNodeId: nodeId });
}
