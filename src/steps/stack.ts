import { commitMessage, identityOf, subjectOf } from "../core/commit-message.ts";
import { candidates } from "../core/landing.ts";
import { taskOf, titleOfTask } from "../core/lookup.ts";
import { Fault } from "../core/problem.ts";
import type { Person } from "../core/snapshot.ts";
import type { Attempt, Target } from "../core/state.ts";
import { repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";
import { loadCandidate } from "./shelf.ts";

export interface Layer {
  attempt: Attempt;
  commit: string;
  /** The commit's first parent. */
  onto: string;
}

/** One commit for each candidate that waits, each on the last. One that cannot be committed is refused. */
export async function stack(services: Services, target: Target, operator: Person, head: string): Promise<Layer[]> {
  const layers: Layer[] = [];
  for (const attempt of candidates(target)) {
    try {
      const onto = layers.at(-1)?.commit ?? head;
      layers.push({ attempt, onto, commit: await commit(services, target, operator, attempt, onto) });
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      // What it conflicts with may never land, so it waits for the next round.
      if (error.problem.code === "candidate_conflicts" && layers.length > 0) continue;
      await services.ledger.apply(target.id, { type: "candidate.refuse", attempt: attempt.id, problem: error.problem });
    }
  }
  return layers;
}

async function commit(
  services: Services,
  target: Target,
  operator: Person,
  attempt: Attempt,
  onto: string,
): Promise<string> {
  const { place, bot, settings } = target;
  const task = taskOf(target, attempt.task);
  const title = titleOfTask(target, task);
  const { sha } = await repositoryOf(services, place).commit({
    candidate: await loadCandidate(services.artifacts, attempt),
    onto,
    merges: task.followUp?.merges,
    message: commitMessage({
      // Tools that lint messages pass over a merge, if it has git's own words.
      title: task.followUp?.merges ? title : subjectOf(settings.commitSubject, title, task.issue),
      issue: task.followUp ? undefined : task.issue,
      attempt: attempt.id,
      operator: identityOf(operator, place.url),
    }),
    author: identityOf(bot, place.url),
    at: attempt.endedAt ?? target.foundAt,
  });
  return sha;
}
