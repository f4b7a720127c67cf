import { readAttemptId } from "../core/attempt-id.ts";
import { type Found, spentComputers } from "../core/kept.ts";
import { publishIsDue, targetChecked } from "../core/landing.ts";
import type { Services } from "./services.ts";

/** Releases the computers that were kept long enough, and those that a crash left behind. */
export async function sweepComputers({ computers, ledger, log }: Services): Promise<void> {
  /** One that fails must not hold up the rest. The next sweep tries it again. */
  async function each(names: string[], act: (name: string) => Promise<void>): Promise<void> {
    for (const name of names) await act(name).catch((err) => log.warn({ err, name }, "Could not sweep a computer"));
  }

  async function release(name: string): Promise<void> {
    await (await computers.open(name))?.release();
  }

  const found: Found[] = [];
  await each(await computers.list(), async (name) => {
    const checked = targetChecked(name);
    if (checked) {
      // Checks run only while a publish is due. If they died, the next ones replace their computer.
      const target = await ledger.read(checked);
      return target && publishIsDue(target) ? undefined : release(name);
    }
    const owner = readAttemptId(name);
    if (!owner) return;
    found.push({ name, repositoryId: owner.repositoryId, attempt: (await ledger.read(owner.target))?.attempts[name] });
  });
  await each(spentComputers(found, Date.now()), release);
}
