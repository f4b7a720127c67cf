import { branchOf } from "../core/address.ts";
import { commitMessage, identityOf } from "../core/commit-message.ts";
import { candidates, taskOf, titleOf } from "../core/lookup.ts";
import { Fault } from "../core/problem.ts";
import type { Person } from "../core/snapshot.ts";
import type { Attempt, Target } from "../core/state.ts";
import { readBranch, repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";
import { loadCandidate } from "./shelf.ts";

/** Lands the candidates that wait: one commit each on the branch's present head, and one push. */
export async function land(services: Services, before: Target): Promise<void> {
  const { ledger } = services;
  const { id, place, base, version } = before;
  if (!base) return;

  // This also finds a push whose outcome was never recorded.
  const { baseHead, ...branch } = await readBranch(services, place, base.branch);
  const read = await ledger.apply(id, { type: "branch.read", branch, since: version });
  if (read.refusal || read.target.run.status !== "running") return;

  const { target } = read;
  const done = { ...branch.done };
  const attempts: string[] = [];
  let tip = branch.head ?? baseHead;
  for (const attempt of candidates(target)) {
    try {
      tip = await commit(services, target, read.target.run.operator, attempt, tip);
      done[taskOf(target, attempt.task).issue] = tip;
      attempts.push(attempt.id);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      await ledger.apply(id, { type: "candidate.refuse", attempt: attempt.id, problem: error.problem });
    }
  }
  if (attempts.length === 0) return;

  const intent = await ledger.apply(id, { type: "push.intend", attempts, from: branch.head, to: tip });
  if (intent.refusal) return;
  const outcome = await repositoryOf(services, place).push({
    branch: branchOf(place.number),
    sha: tip,
    expected: branch.head,
  });
  if (outcome === "moved") throw new Error("The branch moved between the fetch and the push");
  await ledger.apply(id, { type: "branch.read", branch: { head: tip, done }, since: intent.target.version });
}

async function commit(
  services: Services,
  target: Target,
  operator: Person,
  attempt: Attempt,
  onto: string,
): Promise<string> {
  const { place, bot } = target;
  const { issue } = taskOf(target, attempt.task);
  const { sha } = await repositoryOf(services, place).commit({
    candidate: await loadCandidate(services.artifacts, attempt),
    onto,
    message: commitMessage({
      title: titleOf(target, issue),
      issue,
      attempt: attempt.id,
      operator: identityOf(operator, place.url),
    }),
    author: identityOf(bot, place.url),
    at: attempt.endedAt ?? target.foundAt,
  });
  return sha;
}
