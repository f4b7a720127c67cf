import { isDispensable, targetOfFolder } from "../core/retention.ts";
import type { Board } from "../ledger/board.ts";
import type { Services } from "./services.ts";

const dayMs = 24 * 3_600_000;

/** Deletes what targets can do without, once they have had no receipt for as long as artifacts are kept. */
export async function expireArtifacts(
  {
    artifacts,
    board,
    ledger,
    config,
    log,
  }: Pick<Services, "artifacts" | "ledger" | "config" | "log"> & { board: Board },
  now: number,
): Promise<void> {
  if (config.FACTORY_RETENTION_DAYS === 0) return;
  const before = now - config.FACTORY_RETENTION_DAYS * dayMs;
  for (const folder of await artifacts.folders()) {
    const id = targetOfFolder(folder);
    const row = id ? await board.find(id) : undefined;
    const target = row && row.updatedAt < before ? await ledger.read(row.id) : undefined;
    if (!target || !isDispensable(target, folder)) continue;
    await artifacts.remove(folder);
    log.info({ target: id, folder }, "Deleted old artifacts");
  }
}
