import { endingName } from "../audit-due.ts";
import { fingerprint } from "../fingerprint.ts";
import type { Input } from "../input.ts";
import { supervisionOf } from "../inquiry/supervision.ts";
import { candidates } from "../landing.ts";
import type { Target } from "../state.ts";
import { outdated } from "../view.ts";
import { failHook } from "./hooks.ts";
import { endInquiry } from "./probes.ts";
import type { Ruling } from "./rule.ts";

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
    case "mirror": {
      // A comment is how people hear, so it stays due, and is tried at the pace of the retries until GitHub is back.
      const [surface] = outdated(target, now);
      if (!surface || surface.kind === "comment") return [];
      return [{ type: "surface.refused", key: surface.key, fingerprint: fingerprint(surface), problem }];
    }
  }
}
