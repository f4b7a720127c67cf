import { fingerprint } from "./fingerprint.ts";
import { nextToFile } from "./inquiry/plan.ts";
import type { Target } from "./state.ts";
import type { Surface } from "./surface.ts";
import { checkRuns } from "./views/checks.ts";
import { commandSurfaces } from "./views/commands.ts";
import { inquiryComments } from "./views/inquiries.ts";
import { turnComments } from "./views/people.ts";
import { problemComments } from "./views/problems.ts";
import { pullRequestSurfaces, readiness } from "./views/pull-request.ts";
import { reviewAnswers } from "./views/reviews.ts";
import { statusComment } from "./views/status.ts";
import { longSummaries } from "./views/summaries.ts";

const calm = { shortestMs: 5000, longestMs: 300_000 };

/** What GitHub should show, in the order in which it should get there. */
export function view(target: Target): Surface[] {
  return [
    ...commandSurfaces(target),
    ...nextToFile(target),
    ...inquiryComments(target),
    ...pullRequestSurfaces(target),
    ...checkRuns(target),
    ...readiness(target),
    ...reviewAnswers(target),
    ...longSummaries(target),
    ...turnComments(target),
    ...problemComments(target),
    ...statusComment(target),
  ];
}

/** The surfaces that GitHub does not show yet, each with the time from which it is worth a write. */
export function changes(target: Target): { surface: Surface; from: number }[] {
  return view(target).flatMap((surface) => {
    const shown = target.shown[surface.key];
    const content = fingerprint(surface);
    // A write with no receipt may have replaced what was shown, even if the view has come back to that since.
    if (shown?.fingerprint === content && (!shown.unsure || shown.problem)) return [];
    if (shown?.setback?.fingerprint === content) return [{ surface, from: shown.setback.until }];
    return [{ surface, from: shown && isProgress(target, surface) ? shown.at + calmAfter(target, shown.at) : 0 }];
  });
}

/** News comes before progress. */
export function outdated(target: Target, now: number): Surface[] {
  return changes(target)
    .flatMap(({ surface, from }) => (from <= now ? [surface] : []))
    .sort((one, other) => Number(isProgress(target, one)) - Number(isProgress(target, other)));
}

/** Whether GitHub shows all of this surface's news already. */
export function isProgress({ shown }: Target, { key, gist }: Surface): boolean {
  return gist !== undefined && gist === shown[key]?.gist;
}

/** What to write now. A check run needs only its commit, so its first try goes beside the pull request's write. */
export function nextWrites(target: Target, now: number): Surface[] {
  const [first, ...rest] = outdated(target, now);
  if (first?.kind !== "pull-request") return first ? [first] : [];
  return [first, ...rest.filter(({ kind, key }) => kind === "check" && !target.shown[key]).slice(0, 1)];
}

/** The longer a run has gone on, the less often its progress is written: about 30 edits in two hours. */
function calmAfter({ run }: Target, shownAt: number): number {
  const age = run.status === "running" ? shownAt - run.askedAt : 0;
  return Math.min(Math.max(Math.round(age / 2), calm.shortestMs), calm.longestMs);
}
