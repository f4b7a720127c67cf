import type { Place } from "../../src/core/address.ts";
import { due } from "../../src/core/due.ts";
import { proofOfHead } from "../../src/core/landing.ts";
import { explain, type Problem } from "../../src/core/problem.ts";
import { verdictOf } from "../../src/core/proof.ts";
import { stageOf, troubles } from "../../src/core/stage.ts";
import { tasksThatAre } from "../../src/core/standing.ts";
import type { Target } from "../../src/core/state.ts";
import { lineOf } from "./progress.ts";

/** One target's entry in the summary. */
export interface Outcome {
  place: Place;
  is: "ready" | "merged" | "skipped" | "waiting" | "held" | "stopped" | "refused" | "failed";
  link: string;
  notes: string[];
}

const failures: Outcome["is"][] = ["held", "stopped", "refused", "failed"];

export function exitCodeOf(outcomes: Outcome[]): number {
  if (outcomes.some(({ is }) => failures.includes(is))) return 1;
  return outcomes.some(({ is }) => is === "waiting") ? 2 : 0;
}

/** Undefined until the target is at rest: its other tasks and its hooks have ended, and GitHub shows the result. */
export function outcomeOf(target: Target, now: number): Outcome | undefined {
  const { place, run, request, refusal, pullRequest } = target;
  if (request) return undefined;
  if (refusal) return onIssue(place, "refused", [inWords(refusal)]);
  const stage = stageOf(target);
  if (stage === "working" || due(target, now).some(({ kind }) => kind !== "timer")) return undefined;

  switch (stage) {
    case "ready":
    case "merged": {
      const proof = proofOfHead(target);
      const unverified = stage === "ready" && !(proof && verdictOf(proof) === "passed");
      const outcome = onIssue(place, stage, unverified ? ["It is not verified: Factory ran no checks on it."] : []);
      return pullRequest ? { ...outcome, link: `${place.url}/pull/${pullRequest.number}` } : outcome;
    }
    case "waiting": {
      const tasks = tasksThatAre(target, "human", "hand-off", "waiting");
      return onIssue(
        place,
        stage,
        tasks.map((task) => lineOf(target, task)),
      );
    }
    case "held":
      return onIssue(
        place,
        stage,
        troubles(target).map(({ at, problem }) => `#${at}: ${inWords(problem)}`),
      );
    default:
      // Only an abort ends a request and leaves the target new.
      return onIssue(place, "stopped", [inWords(run.status === "stopped" ? run.problem : { code: "aborted" })]);
  }
}

export function onIssue(place: Place, is: Outcome["is"], notes: string[]): Outcome {
  return { place, is, link: `${place.url}/issues/${place.number}`, notes };
}

/** The detail can be a whole log, and is on the issue. */
export function inWords({ code }: Problem): string {
  const { cause, fix } = explain(code);
  return `${cause} ${fix}`;
}
