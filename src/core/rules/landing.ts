import { candidates, tasksOf } from "../lookup.ts";
import type { Fact } from "../receipt.ts";
import type { Branch, Target } from "../state.ts";
import type { Rules, Ruling } from "./rule.ts";

export const landingRules = {
  "branch.read": (target, { branch, since }) => (since < target.horizon ? "stale" : moveBranch(target, branch)),

  "push.intend"(target, { attempts, from, to }): Ruling {
    if (target.run.status !== "running") return "stopped";
    const waiting = candidates(target).map(({ id }) => id);
    if (!attempts.every((id) => waiting.includes(id))) return "superseded";
    return [{ type: "push.intended", attempts, from, to }];
  },

  "candidate.refuse"(target, { attempt, problem }): Ruling {
    const task = candidates(target).find(({ id }) => id === attempt)?.task;
    if (!task) return "superseded";
    const reopened: Fact = { type: "task.reopened", task };
    const held: Fact = { type: "task.held", task, problem };
    if (problem.code === "candidate_conflicts") return [reopened];
    // A candidate that is still sound waits, and lands when a writer asks again.
    return problem.code === "work_lost" || problem.code === "candidate_invalid" ? [reopened, held] : [held];
  },
} satisfies Partial<Rules>;

export function moveBranch(target: Target, branch: Branch): Fact[] {
  return branch.head === target.branch.head ? [] : [{ type: "branch.moved", branch }];
}

/** The branch is the truth for what is done, whoever pushed to it. */
export function followDoneSet(target: Target): Fact[] {
  return tasksOf(target).flatMap(({ id: task, issue, phase }): Fact[] => {
    const onBranch = issue in target.branch.done;
    if (onBranch && (phase === "pending" || phase === "landing")) return [{ type: "task.completed", task }];
    if (onBranch || phase !== "done") return [];
    return [
      { type: "task.reopened", task },
      { type: "task.held", task, problem: { code: "commit_removed" } },
    ];
  });
}
