import { isDispensable, targetOfFolder } from "../core/retention.ts";
import type { Board } from "../ledger/board.ts";
import type { Services } from "./services.ts";

const dayMs = 24 * 3_600_000;

/**
 * Deletes what targets can do without, once they have had no receipt for as long as artifacts are kept. `spared` holds
 * the folders that earlier calls kept, each with the time of its target's last receipt. Only a new one can free it.
 */
export async function expireArtifacts(
  {
    artifacts,
    board,
    ledger,
    config,
    log,
  }: Pick<Services, "artifacts" | "ledger" | "config" | "log"> & { board: Board },
  now: number,
  spared: Map<string, number> = new Map(),
): Promise<void> {
  if (config.FACTORY_RETENTION_DAYS === 0) return;
  const before = now - config.FACTORY_RETENTION_DAYS * dayMs;
  for (const folder of await artifacts.folders()) {
    const id = targetOfFolder(folder);
    const row = id ? await board.find(id) : undefined;
    if (!row || row.updatedAt >= before || spared.get(folder) === row.updatedAt) continue;
    const target = await ledger.read(row.id);
    if (!target) continue;
    if (!isDispensable(target, folder)) {
      spared.set(folder, row.updatedAt);
      continue;
    }
    await artifacts.remove(folder);
    spared.delete(folder);
    log.info({ target: id, folder }, "Deleted old artifacts");
  }
}
