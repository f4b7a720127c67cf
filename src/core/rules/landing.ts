import { candidates } from "../landing.ts";
import { tasksOf } from "../lookup.ts";
import type { ProblemCode } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { Branch, Target, Task } from "../state.ts";
import type { Rules, Ruling } from "./rule.ts";

/** What the agent can mend in another pass. */
const reworkable: ProblemCode[] = [
  "candidate_conflicts",
  "checks_failed",
  "partial_unproven",
  "conflict_markers_left",
  "file_too_large",
];

export const landingRules = {
  "branch.read": (target, { branch, since }) => (since < target.horizon ? "stale" : moveBranch(target, branch)),

  "commit.check": (target, { proof, base }) =>
    base === target.base?.branch ? [{ type: "commit.checked", proof }] : "superseded",

  "check.rerequest": ({ branch, proofs, run }, { commit }) =>
    run.status === "running" && commit === branch.head && proofs[commit]
      ? [{ type: "check.rerequested", commit }]
      : "superseded",

  "push.intend"(target, { attempts, from, to, base }): Ruling {
    if (target.run.status !== "running") return "stopped";
    const waiting = candidates(target).map(({ id }) => id);
    if (base !== target.base?.branch || !attempts.every((id) => waiting.includes(id))) return "superseded";
    return [{ type: "push.intended", attempts, from, to }];
  },

  "candidate.refuse"(target, { attempt, problem }): Ruling {
    const task = candidates(target).find(({ id }) => id === attempt)?.task;
    if (!task) return "superseded";
    const reopened: Fact = { type: "task.reopened", task };
    const held: Fact = { type: "task.held", task, problem };
    if (reworkable.includes(problem.code)) return [{ type: "task.returned", task, problem }];
    // A candidate that is still sound waits, and lands when a writer asks again.
    return problem.code === "work_lost" || problem.code === "candidate_invalid" ? [reopened, held] : [held];
  },
} satisfies Partial<Rules>;

export function moveBranch(target: Target, branch: Branch): Fact[] {
  const { head, conflictsWith } = target.branch;
  return branch.head === head && branch.conflictsWith === conflictsWith ? [] : [{ type: "branch.moved", branch }];
}

export function isOnBranch({ branch }: Target, { issue, followUp, attempt = "" }: Task): boolean {
  return followUp ? branch.landed.includes(attempt) : issue in branch.done;
}

/** The branch is the truth for what is done, whoever pushed to it. A follow-up that a person takes off stays off. */
export function followDoneSet(target: Target): Fact[] {
  return tasksOf(target).flatMap((one): Fact[] => {
    const { id: task, phase, followUp } = one;
    const onBranch = isOnBranch(target, one);
    if (onBranch && (phase === "pending" || phase === "landing")) return [{ type: "task.completed", task }];
    if (onBranch || followUp || phase !== "done") return [];
    return [
      { type: "task.reopened", task },
      { type: "task.held", task, problem: { code: "commit_removed" } },
    ];
  });
}
