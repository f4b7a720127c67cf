import type { Ending } from "../../src/core/state.ts";
import { finished, leaving } from "../core/story.ts";
import type { Commit } from "./git.ts";
import type { World } from "./world.ts";

/** A `stubborn` agent never finishes, and a `limited` one always meets a rate limit. Only a cap ends those. */
export type Temper = "able" | "erratic" | "stubborn" | "limited";

/** What one attempt left in the artifact store. */
export interface Work {
  task: string;
  ending: Ending;
  /** The head that it began at. */
  on: Commit | undefined;
  /** Undefined if it changed nothing. */
  file?: number;
  breaksChecks?: boolean;
  /** The steers that the agent was told. */
  heard: number[];
  /** Why it could not land, if it could not. */
  flaw?: string;
}

export function converse({ dice, temper, github }: World): Pick<Work, "ending" | "file" | "breaksChecks"> {
  const file = dice.below(5);
  const unfinished = finished("changes_requested", leaving("The rest"));
  const limited: Ending = { kind: "failed", problem: { code: "daily_budget_spent", until: github.now + 20_000 } };
  if (temper === "stubborn") return { file, ending: unfinished };
  if (temper === "limited") return { file, ending: limited };
  if (!dice.oneIn(temper === "able" ? 8 : 2)) return { file, ending: finished("approved") };
  return dice.pick<ReturnType<typeof converse>>(
    { file, ending: finished("approved"), breaksChecks: true },
    { file, ending: finished("approved"), breaksChecks: true },
    { ending: finished("approved") },
    { file, ending: unfinished },
    { file, ending: finished("partial") },
    { file, ending: finished("blocked") },
    { file, ending: finished("approved", leaving("The docs")) },
    { file, ending: finished("approved", { alignment: { verdict: "drifted", rationale: "" } }) },
    { file, ending: { kind: "failed", problem: { code: "agent_stalled" } } },
    { ending: { kind: "failed", problem: { code: "agent_stalled" } } },
    { file, ending: limited },
  );
}
