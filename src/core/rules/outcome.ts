import type { Problem } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { Attempt, Target } from "../state.ts";
import { unheard } from "../steers.ts";

/** What an attempt's end means for its task. With no fact, the task is pending and gets another pass. */
export function judge(target: Target, attempt: Attempt): Fact[] {
  const { task, ending, change } = attempt;
  function hold(problem: Problem): Fact[] {
    return [{ type: "task.held", task, problem }];
  }

  if (ending?.kind === "failed") return hold(ending.problem);
  if (ending?.kind !== "finished" || unheard(target, attempt).length > 0) return [];

  const { outcome, summary, handoff } = ending.result;
  if (outcome === "blocked") return hold({ code: "agent_blocked", detail: distinct(summary, handoff) });
  if (outcome !== "approved") return [];
  return change?.paths ? [{ type: "candidate.accepted", task }] : hold({ code: "no_change", detail: summary });
}

function distinct(...paragraphs: string[]): string {
  return [...new Set(paragraphs.filter(Boolean))].join("\n\n");
}
