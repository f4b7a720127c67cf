import type { Input } from "../input.ts";
import { candidates } from "../lookup.ts";
import type { Target } from "../state.ts";
import { noUsage } from "../usage.ts";
import { attemptRules } from "./attempts.ts";
import type { Ruling } from "./rule.ts";

/** A job that cannot succeed must stop being due, and people must hear why. */
export function failJob(target: Target, { job, problem }: Input<"job.fail">): Ruling {
  switch (job.kind) {
    case "attempt":
      return attemptRules["attempt.end"](target, {
        type: "attempt.end",
        attempt: job.attempt,
        ending: { kind: "failed", problem },
        change: undefined,
        usage: noUsage,
      });
    case "publish":
      return candidates(target).map(({ task }) => ({ type: "task.held", task, problem }));
    case "mirror":
      // It is how people hear, so it stays due, and each sweep tries it again.
      return [];
  }
}
