import type { Review } from "../feedback.ts";
import { fingerprint } from "../fingerprint.ts";
import { tasksOf } from "../lookup.ts";
import type { Fact } from "../receipt.ts";
import type { Snapshot } from "../snapshot.ts";
import { tasksThatAre } from "../standing.ts";
import type { Steer, Target } from "../state.ts";
import { isFor, wasDelivered } from "../steers.ts";
import { isConflicting, mayRepair, mayResolve, ownFailures, repairId } from "../upkeep.ts";
import { addFollowUp, mergeBase } from "./follow-ups.ts";

export function readFeedback(target: Target, { feedback }: Snapshot): Fact[] {
  // One from before Redis's data began may have been answered already.
  const reviews = untaken(target, feedback?.reviews ?? []).filter(({ at }) => at > target.foundAt - 1000);
  const known = new Map(target.reviews.map((review) => [review.id, fingerprint(review)]));
  const written = reviews.filter((review) => known.get(review.id) !== fingerprint(review));
  const removed = [...known.keys()].filter((id) => !reviews.some((review) => review.id === id));
  const facts: Fact[] = written.length + removed.length > 0 ? [{ type: "reviews.read", written, removed }] : [];

  const ci = feedback?.ci.failures.length ? feedback.ci : undefined;
  return fingerprint([ci]) === fingerprint([target.ci]) ? facts : [...facts, { type: "ci.read", ci }];
}

/** What the pull request needs next. Whatever comes in during one follow-up is gathered into the next. */
export function followUpOnFeedback(target: Target): Fact[] {
  const { run, pullRequest, settingsProblem } = target;
  if (run.status !== "running" || !pullRequest || settingsProblem) return [];
  const open = tasksThatAre(target, "ready", "waiting");
  if (open.some(({ followUp }) => followUp && followUp.kind !== "hook")) return [];

  const review = takeUpReviews(target, pullRequest.number);
  // The tasks that are at work will move the head, and may mend it or break it again.
  if (review.length > 0 || tasksThatAre(target, "ready").length > 0) return review;
  if (isConflicting(target)) return mayResolve(target) ? mergeBase(target) : [];
  return repairCi(target);
}

/** A repair or a merge that waits for a writer is moot once a person has seen to it. */
export function withdrawMoot(target: Target): Fact[] {
  const { branch, base } = target;
  return tasksOf(target)
    .filter(({ phase, problem }) => phase === "pending" && problem)
    .filter(({ id, followUp }) =>
      followUp?.merges
        ? [followUp.merges, base?.head].includes(branch.fork)
        : followUp?.kind === "ci" && id !== repairId(target),
    )
    .map(({ id }) => ({ type: "task.withdrawn", task: id }));
}

function takeUpReviews(target: Target, pullRequest: number): Fact[] {
  const reviews = untaken(target, target.reviews);
  const steers = target.steers.filter((steer) => isStranded(target, steer));
  if (reviews.length + steers.length === 0) return [];
  const answers = {
    pullRequest,
    reviews: reviews.map(({ id }) => id),
    reviewers: [...new Set(reviews.map(({ author }) => author))],
    threads: [...new Set(reviews.flatMap(({ remarks }) => remarks.map(({ thread }) => thread)))],
    steers: steers.map(({ id }) => id),
  };
  return addFollowUp(target, `review-${answers.reviews[0] ?? `steer-${answers.steers[0]}`}`, {
    kind: "review",
    title: reviews.length > 0 ? "Make the requested changes" : "Follow a direction",
    brief: { template: "review-v1", values: { reviews, steers: steers.length } },
    answers,
  });
}

/** No task that is left would ever hear it. */
function isStranded(target: Target, steer: Steer): boolean {
  if (wasDelivered(target, steer)) return false;
  if (tasksOf(target).some(({ followUp }) => followUp?.answers?.steers.includes(steer.id))) return false;
  return !tasksThatAre(target, "ready", "waiting", "held", "hand-off").some((task) => isFor(target, steer, task));
}

function untaken(target: Target, reviews: Review[]): Review[] {
  const taken = new Set(tasksOf(target).flatMap(({ followUp }) => followUp?.answers?.reviews ?? []));
  return reviews.filter(({ id }) => !taken.has(id));
}

function repairCi(target: Target): Fact[] {
  const failures = ownFailures(target);
  if (failures.length === 0 || !mayRepair(target)) return [];
  const brief = { template: "ci-v1", values: { failures } };
  return addFollowUp(target, repairId(target), { kind: "ci", title: "Repair what CI found", brief });
}
