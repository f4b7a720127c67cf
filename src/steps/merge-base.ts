import type { DeliveryResult } from "../core/result.ts";
import type { Attempt, Target } from "../core/state.ts";
import type { Outcome } from "./keep-work.ts";
import { readBranch, repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";
import { patchName } from "./shelf.ts";

/** The first pass of a merge is git's, on the host. What git cannot resolve, the agent gets as work so far. */
export async function mergeBase(
  services: Services,
  target: Target,
  attempt: Attempt,
  theirs: string,
): Promise<Outcome> {
  const { place, base } = target;
  if (!base) throw new Error(`Target ${target.id} has a merge but no base`);
  const { branch, baseHead } = await readBranch(services, place, base.branch);
  const repository = repositoryOf(services, place);
  const { conflicts, ...candidate } = await repository.merge(branch.head ?? baseHead, theirs);
  const [{ paths }] = await Promise.all([
    repository.admit(candidate),
    services.artifacts.save(attempt.id, patchName, candidate.patch),
  ]);
  return {
    ending: { kind: "finished", result: resultOf(conflicts) },
    change: { base: candidate.base, tree: candidate.tree, paths: paths.length },
    refusedHosts: [],
    keptUntil: undefined,
  };
}

function resultOf(conflicts: string[] | undefined): DeliveryResult {
  return {
    outcome: conflicts ? "changes_requested" : "approved",
    summary: conflicts ? "Git could not merge every file." : "Git merged the base branch in, with no agent.",
    handoff: "",
    completion: {
      changed: [],
      proof: conflicts ? [] : ["Git found no conflict."],
      remaining: conflicts?.slice(0, 100).map((path) => `Resolve the conflict in ${path}`) ?? [],
    },
    alignment: { verdict: "aligned", rationale: "" },
  };
}
