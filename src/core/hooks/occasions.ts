import { fingerprint } from "../fingerprint.ts";
import { gateOf } from "../gate.ts";
import { publishIsDue } from "../landing.ts";
import { explain } from "../problem.ts";
import { type Trouble, troubles } from "../stage.ts";
import { tasksThatAre } from "../standing.ts";
import type { Target } from "../state.ts";
import { readiness } from "../views/pull-request.ts";
import type { Occasion } from "./firing.ts";

/** What holds of the target now. No id depends on what a hook does, so hooks cannot set each other off for ever. */
export function occasionsOf(target: Target): Occasion[] {
  if (target.run.status !== "running") return [];
  return [...landings(target), ...ready(target), ...standstill(target)];
}

/** Only Factory's own, and not before there is a pull request to act on. */
function landings(target: Target): Occasion[] {
  if (!target.pullRequest) return [];
  return tasksThatAre(target, "done")
    .filter(({ followUp, attempt = "" }) => !followUp && target.branch.landed.includes(attempt))
    .map(({ issue, attempt }) => ({ id: `landed-${attempt}`, event: "task:landed", issue, cause: "" }));
}

function ready(target: Target): Occasion[] {
  const { shown, place, pullRequest } = target;
  const isReady = readiness(target).some((surface) => {
    const written = shown[surface.key];
    return "ready" in surface && surface.ready && written?.fingerprint === fingerprint(surface) && !written.problem;
  });
  return isReady
    ? [{ id: `ready-${pullRequest?.number}`, event: "pull-request:ready", issue: place.number, cause: "" }]
    : [];
}

function standstill(target: Target): Occasion[] {
  const { runs, place, branch, settingsProblem } = target;
  const failure = troubles(target).find(isFailure);
  if (failure) {
    const { cause } = explain(failure.problem.code);
    return [{ id: `failed-${runs}`, event: "run:failed", issue: place.number, cause }];
  }
  const busy = tasksThatAre(target, "ready").length > 0 || publishIsDue(target);
  if (busy || settingsProblem || gateOf(target).is !== "unfinished") return [];
  const id = `paused-${runs}-${Object.keys(branch.done).length}`;
  return [{ id, event: "run:paused", issue: place.number, cause: "" }];
}

/** A flaw in an issue or in the settings only pauses a run, which goes on by itself once that is mended. */
function isFailure({ task, subject, at }: Trouble): boolean {
  return task !== undefined || (subject !== `${at}` && subject !== "settings");
}
