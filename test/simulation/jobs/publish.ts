import { commitMessage } from "../../../src/core/commit-message.ts";
import { gatheredAt } from "../../../src/core/gathering.ts";
import type { Job } from "../../../src/core/job.ts";
import { candidates, needsBranch, needsProof, objectionTo, publishIsDue } from "../../../src/core/landing.ts";
import { taskOf } from "../../../src/core/lookup.ts";
import type { Problem } from "../../../src/core/problem.ts";
import type { Proof } from "../../../src/core/proof.ts";
import { endingOf } from "../../../src/core/rules/stops.ts";
import type { Attempt, Target } from "../../../src/core/state.ts";
import { type BaseCommit, type Commit, lineOf } from "../git.ts";
import type { Steps } from "../queue.ts";
import type { World } from "../world.ts";

interface Round {
  world: World;
  job: Job;
  target: Target;
  head: Commit | undefined;
  base: BaseCommit;
}

interface Layer {
  attempt: Attempt;
  commit: Commit;
}

/** As `jobs/publish.ts` and `src/steps/land.ts`. */
export function* publish(world: World, job: Job): Steps {
  const { target: before, github } = world;
  if (!before?.base || !publishIsDue(before)) return;
  const at = gatheredAt(before);
  if (at > github.now) return world.queue.add({ kind: "timer", target: before.id, at });
  yield;
  const { head, base } = github.git;
  yield;
  if (!head && before.branch.head && hasEnded({ world, job, target: before, head, base })) return;
  const target = world.apply({ type: "branch.read", branch: github.git.describe(head, base), since: before.version });
  if (!target) return world.queue.add(job);
  if (target.run.status !== "running") return;

  const round = { world, job, target, head, base };
  if (candidates(target).length > 0) yield* landProven(round, stack(round));
  else if (head && needsProof(target)) yield* proofOf(round, head);
  else if (needsBranch(target)) {
    // An empty commit stands for the base's own head.
    yield* push(round, github.git.commit({ message: "Begin", parent: undefined, fork: base, red: false }), []);
  }
}

function stack({ world, target, head, base }: Round) {
  const { git } = world.github;
  const layers: Layer[] = [];
  for (const attempt of candidates(target)) {
    const work = world.shelf.get(attempt.id);
    if (!work) throw new Error(`${attempt.id} is a candidate, but nothing was stored`);
    const parent = layers.at(-1)?.commit ?? head;
    const { file } = work;
    if (file !== undefined && lineOf(parent).some((one) => one.file === file && !lineOf(work.on).includes(one))) {
      if (layers.length === 0) refuse(world, attempt, { code: "candidate_conflicts" });
      continue;
    }
    const { followUp, issue: number } = taskOf(target, attempt.task);
    const issue = followUp ? undefined : number;
    const message = commitMessage({ title: "Work", issue, attempt: attempt.id, operator: { name: "a", email: "b" } });
    const fork = git.bases.find(({ sha }) => sha === followUp?.merges) ?? parent?.fork ?? base;
    const red = work.breaksChecks ?? (followUp?.kind !== "finish" && parent?.red === true);
    layers.push({ attempt, commit: git.commit({ message, parent, fork, red, file, issue, attempt: attempt.id }) });
  }
  return layers;
}

function* landProven(round: Round, layers: Layer[]): Steps {
  const top = layers.at(-1);
  if (!top) return;
  const proof = yield* proofOf(round, top.commit);
  const [problem] = layers.flatMap(({ attempt }) => objectionTo(attempt, proof) ?? []);
  if (!problem) return yield* push(round, top.commit, layers);
  if (layers.length > 1) return yield* landProven(round, layers.slice(0, layers.length >> 1));
  refuse(round.world, top.attempt, problem);
}

function refuse(world: World, { id }: Attempt, problem: Problem) {
  const work = world.shelf.get(id);
  if (work) work.flaw = problem.code;
  world.apply({ type: "candidate.refuse", attempt: id, problem });
}

function* proofOf({ world, target }: Round, { sha, red, fork }: Commit): Steps<Proof> {
  const known = target.proofs[sha];
  if (known) return known;
  world.checked.add(sha);
  yield;
  const status = fork.red ? "inherited" : red ? "failed" : "passed";
  const results = world.hasChecks ? [{ role: "check", command: "test", status, seconds: 1, tail: "" } as const] : [];
  const proof = { commit: sha, results, tampering: { deletedTests: [], changedRunners: [] }, refusedHosts: [] };
  world.apply({ type: "commit.check", proof, base: target.base.branch });
  yield;
  return proof;
}

function* push(round: Round, to: Commit, layers: Layer[]): Steps {
  const { world, job, head, base } = round;
  const { git } = world.github;
  if (hasEnded(round)) return;
  const attempts = layers.map(({ attempt }) => attempt.id);
  const intent = world.apply({
    type: "push.intend",
    attempts,
    from: head?.sha,
    to: to.sha,
    base: round.target.base.branch,
  });
  if (!intent) return;
  for (const watcher of world.watchers) watcher.pushing?.(layers.map(({ commit }) => commit));
  yield;

  if (git.head !== head) return world.queue.add(job);
  git.head = to;
  if (!world.dice.oneIn(3)) world.lookAgain();
  yield;
  world.apply({ type: "branch.read", branch: git.describe(to, base), since: intent.version });
}

/** As `heedEnding`. */
function hasEnded({ world, job, target, head }: Round) {
  if (target.heads.length === 0 || !((target.pullRequest && !head) || endingOf(target, world.github.pulls))) {
    return false;
  }
  world.lookAgain();
  world.queue.add(job);
  return true;
}
