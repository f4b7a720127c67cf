import { limits } from "../limits.ts";
import { taskOf } from "../lookup.ts";
import { explain, type Problem, type ProblemCode } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import { type DeliveryResult, questionOf, remainderOf } from "../result.ts";
import type { Attempt, Target } from "../state.ts";
import { unheard } from "../steers.ts";

/** What an attempt's end means for its task. With no fact, the task is pending and gets another pass. */
export function judge(target: Target, attempt: Attempt): Fact[] {
  const { task, ending } = attempt;
  const { followUp, parks } = taskOf(target, task);
  const failure = ending?.kind === "failed" ? ending.problem : undefined;
  if (failure?.until && parks < limits.parksPerTask) return [{ type: "task.parked", task, problem: failure }];
  // An inquiry makes do with the evidence that it gets.
  if (followUp?.probe) return [{ type: "task.completed", task }];
  if (failure) return [{ type: "task.held", task, problem: failure }];
  return ending?.kind === "finished" ? weigh(target, attempt, ending.result) : [];
}

function weigh(target: Target, attempt: Attempt, result: DeliveryResult): Fact[] {
  const { task, change } = attempt;
  const { issue, followUp, realigned } = taskOf(target, task);
  const hold = (problem: Problem): Fact[] => [{ type: "task.held", task, problem }];
  // A merge that git made alone has no ears.
  const wasGit = followUp?.merges && !attempt.after;
  if (!wasGit && unheard(target, attempt).length > 0) return [];

  const { outcome, summary, completion, alignment, tooLarge } = result;
  if (tooLarge && outcome !== "approved" && !followUp) return hold({ code: "task_too_large", detail: summary });
  if (outcome === "blocked") return hold({ code: "agent_blocked", detail: questionOf(result) });
  if (wasGit && outcome === "changes_requested") {
    return [{ type: "task.returned", task, problem: { code: "merge_unresolved" } }];
  }
  if (outcome === "changes_requested" || (outcome === "partial" && completion.remaining.length > 0)) {
    return [
      {
        type: "task.returned",
        task,
        problem: { code: "work_unfinished", detail: remainderOf(result) },
      },
    ];
  }
  if (alignment.verdict !== "aligned") {
    const problem: Problem = { code: "not_aligned", detail: alignment.rationale };
    return realigned ? hold(problem) : [{ type: "task.returned", task, problem }];
  }

  // A sub-issue that needs no change lands an empty commit, since the branch is the record of what is done.
  if (change?.paths || followUp?.merges || issue !== target.place.number) return [{ type: "candidate.accepted", task }];
  return followUp ? [{ type: "task.completed", task }] : hold({ code: "no_change", detail: summary });
}

/** What people did, and the size of one task, are no sign that the next task will fail. */
const ownCauses: ProblemCode[] = ["commit_removed", "task_too_large"];

/** Two tasks in a row that stop for one reason will be followed by a third, so no more are paid for. */
export function breakCircuit({ run, block, stopsInARow: [first, second] }: Target): Fact[] {
  if (run.status !== "running" || block || !first || !second || first.task === second.task) return [];
  const { code } = second.problem;
  if (first.problem.code !== code || ownCauses.includes(code)) return [];
  return [{ type: "run.blocked", problem: { code: "circuit_broken", detail: `${code}: ${explain(code).cause}` } }];
}
