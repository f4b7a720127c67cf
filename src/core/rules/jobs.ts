import { endingName } from "../audit-due.ts";
import { fingerprint } from "../fingerprint.ts";
import type { Input } from "../input.ts";
import { supervisionOf } from "../inquiry/supervision.ts";
import { candidates } from "../landing.ts";
import { limits } from "../limits.ts";
import type { Problem } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { Target } from "../state.ts";
import { outdated } from "../view.ts";
import { failHook } from "./hooks.ts";
import { endInquiry } from "./probes.ts";
import type { Ruling } from "./rule.ts";

const pause = { firstMs: 60_000, longestMs: 3_600_000 };

/** A job that cannot succeed stops being due, and people hear why. It goes on where it was when a writer asks. */
export function failJob(target: Target, { job, problem }: Input<"job.fail">, now: number): Ruling {
  switch (job.kind) {
    case "attempt": {
      const attempt = target.attempts[job.attempt];
      return attempt && !attempt.ending ? [{ type: "task.held", task: attempt.task, problem }] : "superseded";
    }
    case "hook":
      return failHook(target, problem);
    case "supervise":
      return supervisionOf(target) ? endInquiry(problem) : "superseded";
    case "audit":
      return [{ type: "audit.ended", ending: endingName(target), outcome: "failed" }];
    case "timer":
      return [];
    case "publish": {
      const waiting = candidates(target);
      if (waiting.length === 0) return [{ type: "run.blocked", problem }];
      return waiting.map(({ task }) => ({ type: "task.held", task, problem }));
    }
    case "mirror":
      return failWrite(target, problem, now);
  }
}

/** A comment is how people hear, so it waits out an outage. Meanwhile the other surfaces have their turn. */
function failWrite(target: Target, problem: Problem, now: number): Fact[] {
  const [surface] = outdated(target, now);
  if (!surface) return [];
  const subject = { key: surface.key, fingerprint: fingerprint(surface) };
  const earlier = target.shown[surface.key]?.setback?.rounds ?? 0;
  if (surface.kind !== "comment" || earlier + 1 >= limits.roundsPerComment) {
    return [{ type: "surface.refused", ...subject, problem }];
  }
  return [
    { type: "write.postponed", ...subject, until: now + Math.min(pause.firstMs * 2 ** earlier, pause.longestMs) },
  ];
}
