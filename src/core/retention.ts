import { readAttemptId } from "./attempt-id.ts";
import { probeOf } from "./inquiry/inquiry.ts";
import type { Target } from "./state.ts";

/** The target that a folder of artifacts belongs to. Audits and archived receipts belong to none. */
export function targetOfFolder(folder: string): string | undefined {
  return /^(?:check-)?(\d+-\d+)(?:-|$)/.exec(folder)?.[1];
}

/** Whether the target can do without a folder. One that has stopped can be started again, so only a merge ends it. */
export function isDispensable(target: Target, folder: string): boolean {
  if (target.run.status === "running") return false;
  const attempt = target.attempts[folder];
  // An attempt that no receipt knows is from before the loss of Redis, and its diff may be the only copy.
  if (!attempt) return target.run.status === "merged" || !readAttemptId(folder);
  if (!attempt.ending) return false;
  return target.run.status === "merged" || target.branch.landed.includes(folder) || Boolean(probeOf(target, attempt));
}
