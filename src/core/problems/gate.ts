import type { Catalogue } from "./explanation.ts";

export const gateProblems = {
  checks_failed: { cause: "The checks fail with the agent's change.", fix: "Start the run again, for more passes." },
  merge_unresolved: {
    cause: "The merge has conflicts that git could not resolve.",
    fix: "Start the run again, or merge the base in yourself.",
  },
  work_unfinished: {
    cause: "The agent said that its work is not finished.",
    fix: "Start the run again, for more passes.",
  },
  partial_unproven: {
    cause: "The agent called its work partial, and no passing checks show that it is complete.",
    fix: "Start the run again, for more passes.",
  },
  not_aligned: {
    cause: "The agent is not sure that its work is what the task asks for.",
    fix: "Make the task clearer, in the issue or in a comment, then start the run again.",
  },
  head_fails_checks: {
    cause: "The checks fail on the head of the branch, so the pull request stays a draft.",
    fix: "Push a fix, or start the run again to have the agent make one.",
  },
  checks_inherited: {
    cause:
      "The checks fail on the base branch too, so they prove nothing about this change, and the pull request stays a draft.",
    fix: "Mend the base branch. Factory then merges it in and checks again.",
  },
  proof_missing: {
    cause: "The agent gave no proof of its work, so the pull request stays a draft.",
    fix: "Start the run again to have the agent prove it, or review it as it is.",
  },
  work_remaining: {
    cause: "The agent says that work remains, so the pull request stays a draft.",
    fix: "Start the run again to have the agent finish it, or review it as it is.",
  },
  ci_still_red: {
    cause:
      "CI fails on Factory's commit, and Factory has tried all the repairs that it may. The pull request stays a draft.",
    fix: "Push a fix, run CI again if it was flaky, or start the run again for one more repair.",
  },
  conflicts_remain: {
    cause: "The pull request conflicts with its base again, after all the merges that Factory may make.",
    fix: "Merge the base in yourself, or start the run again.",
  },
  nothing_to_do: {
    cause: "Every sub-issue is closed, so there is nothing to deliver.",
    fix: "Close this issue, or give it an open sub-issue.",
  },
} satisfies Catalogue;
