import type { CiFailure } from "./feedback.ts";
import { limits } from "./limits.ts";
import { tasksOf } from "./lookup.ts";
import type { Problem } from "./problem.ts";
import type { Target } from "./state.ts";

/** The failures that are Factory's to repair: on its own commit, and not on the base. */
export function ownFailures({ ci, branch, pushed, settings }: Target): CiFailure[] {
  if (!ci || ci.head !== branch.head || !pushed.includes(ci.head) || settings.limits.ciRepairs === 0) return [];
  return ci.failures.filter(({ onBase }) => !onBase);
}

/** One repair for each commit. */
export function repairId({ pullRequest, branch }: Target): string {
  return `ci-${pullRequest?.number}-${branch.head?.slice(0, 12)}`;
}

export function mayRepair(target: Target): boolean {
  // A repair that was withdrawn has left the tasks, but it was paid for.
  const tasks = new Set([...Object.keys(target.tasks), ...Object.values(target.attempts).map(({ task }) => task)]);
  const made = [...tasks].filter((id) => id.startsWith(`ci-${target.pullRequest?.number}-`));
  return made.length < target.settings.limits.ciRepairs && !target.tasks[repairId(target)];
}

export function isConflicting({ pullRequest, base, branch }: Target): boolean {
  return pullRequest !== undefined && base !== undefined && branch.conflictsWith === base.head;
}

export function mayResolve(target: Target): boolean {
  const since = target.run.status === "running" ? target.run.startedAt : 0;
  const made = tasksOf(target).filter(({ followUp, addedAt }) => followUp?.merges && addedAt >= since);
  // A merge that a person took off the branch is not made again until they ask.
  const undone = made.some(({ followUp }) => followUp?.merges === target.base?.head);
  return made.length < limits.conflictFollowUps && !undone;
}

/** What is still wrong with the pull request, and past the follow-ups that Factory may make by itself. */
export function flawsOfUpkeep(target: Target): Problem[] {
  if (isConflicting(target)) return mayResolve(target) ? [] : [{ code: "conflicts_remain" }];
  const failures = mayRepair(target) ? [] : ownFailures(target);
  const detail = failures.map(({ name, output }) => `${name}\n${output}`.trim()).join("\n\n");
  return failures.length > 0 ? [{ code: "ci_still_red", detail }] : [];
}
