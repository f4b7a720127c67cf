import { readAttemptId } from "../core/attempt-id.ts";
import { type Found, spentComputers } from "../core/kept.ts";
import type { Services } from "./services.ts";

/** Releases the computers that were kept long enough, and those that a crash left behind. */
export async function sweepComputers({ computers, ledger }: Services): Promise<void> {
  const found: Found[] = [];
  for (const name of await computers.list()) {
    const owner = readAttemptId(name);
    if (!owner) continue;
    found.push({ name, repositoryId: owner.repositoryId, attempt: (await ledger.read(owner.target))?.attempts[name] });
  }
  for (const name of spentComputers(found, Date.now())) await (await computers.open(name))?.release();
}
