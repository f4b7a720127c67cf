import { fingerprint } from "./fingerprint.ts";
import type { Target } from "./state.ts";
import type { Surface } from "./surface.ts";
import { problemComments } from "./views/problems.ts";
import { pullRequestSurfaces } from "./views/pull-request.ts";
import { statusComment } from "./views/status.ts";

/** What GitHub should show, in the order in which it should get there. */
export function view(target: Target): Surface[] {
  return [...pullRequestSurfaces(target), ...problemComments(target), statusComment(target)];
}

/** The surfaces that GitHub does not show yet. */
export function outdated(target: Target): Surface[] {
  return view(target).filter((surface) => target.shown[surface.key]?.fingerprint !== fingerprint(surface));
}
