import { openInquiry } from "./inquiry/inquiry.ts";
import { limits } from "./limits.ts";
import { liveAttempts } from "./lookup.ts";
import type { Target } from "./state.ts";

export type AuditOutcome = "written" | "superseded" | "failed";

/** Names one ending of a target. It can have several, if a writer starts it again. */
export function endingName({ runs, run }: Target): string {
  return `${runs}-${run.status}`;
}

/** Once for each ending, when nothing of the run is left to record. */
export function auditIsDue(target: Target): boolean {
  const { run, runs, audits, request } = target;
  if ((run.status !== "stopped" && run.status !== "merged") || runs === 0) return false;
  const tries = audits.filter(({ ending }) => ending === endingName(target));
  if (tries.length >= limits.auditsPerEnding || tries.some(({ outcome }) => outcome !== "superseded")) return false;
  return !request && !openInquiry(target) && liveAttempts(target).length === 0;
}
