import type { Redis } from "ioredis";
import { Finished } from "../ledger/finished.ts";
import type { Services } from "./services.ts";

type Parts = Pick<Services, "artifacts" | "config" | "fleet" | "log"> & { redis: Redis };

const dayMs = 24 * 3_600_000;

/** Moves the receipts of targets that have long been finished from Redis to the artifact store. */
export async function archiveFinished({ artifacts, config, fleet, log, redis }: Parts, now: number): Promise<void> {
  if (config.FACTORY_ARCHIVE_DAYS === 0) return;
  // No other worker could read this one's folder. One that is offline may come back.
  if (!config.FACTORY_S3_BUCKET && (await fleet.workers()).length > 1) return;
  const finished = new Finished(redis, artifacts);
  const before = now - config.FACTORY_ARCHIVE_DAYS * dayMs;
  for (const id of await finished.before(before)) {
    try {
      if (await finished.archive(id, before)) log.info({ target: id }, "Archived a finished target");
    } catch (err) {
      log.warn({ err, target: id }, "Could not archive a target, so it stays in Redis");
    }
  }
}
