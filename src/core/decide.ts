import { evolve } from "./evolve.ts";
import type { Input, InputType, Refusal } from "./input.ts";
import type { Fact, Receipt } from "./receipt.ts";
import { resumeParked } from "./rules/answers.ts";
import { attemptRules, cancelMisrouted, cancelUnwanted, surveyRoutes, tendQueue } from "./rules/attempts.ts";
import { auditRules } from "./rules/audits.ts";
import { withdrawFormerBase } from "./rules/base.ts";
import { commandRules } from "./rules/commands.ts";
import { followUpOnFeedback, withdrawMoot } from "./rules/feedback.ts";
import { mergeMendedBase } from "./rules/follow-ups.ts";
import { advanceHooks, collectOutputs, fireHooks, hookRules, withdrawOutdated } from "./rules/hooks.ts";
import { replan } from "./rules/inquiries.ts";
import { failJob } from "./rules/jobs.ts";
import { followDoneSet, landingRules } from "./rules/landing.ts";
import { locate } from "./rules/locate.ts";
import { observationRules } from "./rules/observation.ts";
import { breakCircuit } from "./rules/outcome.ts";
import { advanceInquiry, queueProbes } from "./rules/probes.ts";
import { requestRules } from "./rules/requests.ts";
import type { Rules, Ruling, Step } from "./rules/rule.ts";
import { holdSpentTasks, queueAttempts } from "./rules/schedule.ts";
import { supervisorRules } from "./rules/supervisor.ts";
import { surfaceRules } from "./rules/surfaces.ts";
import type { Target } from "./state.ts";

type Decision = { receipts: Receipt[]; target: Target } | { refusal: Refusal };

const rules: Rules = {
  ...observationRules,
  ...commandRules,
  ...requestRules,
  ...attemptRules,
  ...landingRules,
  ...hookRules,
  ...supervisorRules,
  ...auditRules,
  ...surfaceRules,
  "job.fail": failJob,
  tick: (target, { served }) => (served ? surveyRoutes(target, served) : []),
};

/** What follows from the state, whatever the input was. */
function consequences(before: Target | undefined): Step[] {
  return [
    followDoneSet,
    replan,
    advanceInquiry,
    cancelUnwanted,
    cancelMisrouted,
    tendQueue,
    withdrawFormerBase,
    resumeParked,
    queueProbes,
    withdrawMoot,
    mergeMendedBase,
    followUpOnFeedback,
    withdrawOutdated,
    holdSpentTasks,
    breakCircuit,
    queueAttempts,
    collectOutputs,
    (target) => fireHooks(before, target),
    advanceHooks,
    queueAttempts,
  ];
}

/** The receipts that an input earns and the state after them, or why it earns none. */
export function decide(state: Target | undefined, input: Input, now: number): Decision {
  const receipts: Receipt[] = [];
  let target = state;
  function record(facts: Fact[]): void {
    for (const fact of facts) {
      const receipt = { ...fact, seq: (target?.version ?? 0) + 1, at: now };
      receipts.push(receipt);
      target = evolve(target, receipt);
    }
  }

  record(locate(state, input));
  if (!target) return { refusal: "unknown_target" };

  const steps = rule(target, input, now);
  if (typeof steps === "string") return { refusal: steps };
  for (const step of [...steps, ...consequences(state)])
    record(typeof step === "function" ? step(target, now) : [step]);
  return { receipts, target };
}

function rule<T extends InputType>(target: Target, input: Input<T>, now: number): Ruling {
  return rules[input.type as T](target, input, now);
}
