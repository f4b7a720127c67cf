import { setTimeout } from "node:timers/promises";
import { endingOf } from "../core/rules/stops.ts";
import type { Target } from "../core/state.ts";
import { readPullRequests } from "../github/pull-requests.ts";
import { lookAgain } from "./hint.ts";
import type { Services } from "./services.ts";

const longestWaitMs = 30_000;

/**
 * Returns only if the pull request still stands, with the branch at `head`. The webhook that tells of its end can be
 * late, so this asks for the snapshot that stops the run, and waits for that to fire the signal.
 */
export async function heedEnding(
  services: Services,
  target: Target,
  head: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  const { place, heads, pullRequest } = target;
  if (heads.length === 0) return;
  const pullRequests = await readPullRequests(await services.github.installation(place.installationId), place);
  // GitHub closes a pull request a moment after its branch is deleted.
  const orphaned = pullRequest && !head;
  if (!orphaned && !endingOf(target, pullRequests)) return;

  await lookAgain(services, [target]);
  await setTimeout(longestWaitMs, undefined, { signal });
  throw new Error("The pull request has ended, and no snapshot shows that yet");
}
