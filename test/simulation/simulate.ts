import * as fc from "fast-check";
import { type History, histories } from "./history.ts";
import { play } from "./play.ts";
import { statusOf } from "./promises/told.ts";
import { World } from "./world.ts";

export interface Outcome {
  histories: number;
  inputs: number;
  /** In how many histories each thing happened. */
  reached: Record<string, number>;
  failure?: { message: string; history: History; world: World };
}

/** A run that reaches one of these in no history proves too little, and fails. */
export const landmarks = [
  ...["push.intended", "run.stopped", "run.merged", "task.parked", "action.finished", "issue.disputed"],
  ...["a second run", "returned: checks_failed", "returned: candidate_conflicts", "returned: work_unfinished"],
  ...["follow-up: review", "follow-up: ci", "follow-up: merge", "follow-up: hook"],
  ...["held: passes_spent", "held: commit_removed", "refused as stale", "refused as superseded", "refused as stopped"],
  ...["attempt job killed", "publish job killed", "mirror job killed", "a read that trails"],
  ...["rests ready", "rests held", "rests waiting", "rests stopped"],
];

interface Plan {
  seed: number;
  count: number;
  shrink: boolean;
  progress?: (outcome: Outcome) => void;
}

export async function simulate({ seed, count, shrink, progress }: Plan): Promise<Outcome> {
  const outcome: Outcome = { histories: 0, inputs: 0, reached: {} };
  const property = fc.property(histories, (history) => {
    const world = new World();
    try {
      play(world, history);
    } catch (error) {
      // The last to fail is the smallest.
      outcome.failure = { message: (error as Error).message, history, world };
      throw error;
    }
    if (outcome.failure) return;
    tally(outcome, world);
    progress?.(outcome);
  });
  await fc.assert(property, { seed, numRuns: count, endOnFailure: !shrink }).catch((error) => {
    if (!outcome.failure) throw error;
  });
  return outcome;
}

function tally(outcome: Outcome, { receipts, reached, github, inputs, target }: World) {
  for (const receipt of receipts) {
    reached.add(receipt.type);
    if (receipt.type === "task.returned") reached.add(`returned: ${receipt.problem.code}`);
    if (receipt.type === "task.held") reached.add(`held: ${receipt.problem.code}`);
    if (receipt.type === "task.added" && receipt.followUp) reached.add(`follow-up: ${receipt.followUp.kind}`);
  }
  if (target && target.runs > 1) reached.add("a second run");
  reached.add(`rests ${statusOf(github)?.stage}`);
  outcome.histories++;
  outcome.inputs += inputs.length;
  for (const name of reached) outcome.reached[name] = (outcome.reached[name] ?? 0) + 1;
}
