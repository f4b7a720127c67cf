import { mostSubIssues } from "../snapshot.ts";
import type { Catalogue } from "./explanation.ts";

export const runProblems = {
  aborted: { cause: "A writer aborted the run.", fix: "Nothing more happens until a writer starts it again." },
  settings_invalid: {
    cause: "The repository's settings have a mistake.",
    fix: "Correct it on the default branch, then start the run again.",
  },
  agent_start_timed_out: {
    cause: "The agent did not start in time.",
    fix: "Ask the admin to run `factory doctor`, then start the run again.",
  },
  agent_stalled: {
    cause: "The agent showed no sign of life for too long, while it ran no command.",
    fix: "Check the model provider's status, then start the run again.",
  },
  issue_closed: { cause: "The issue was closed.", fix: "To go on, reopen it, then start the run again." },
  issue_gone: { cause: "The issue was deleted or transferred.", fix: "To go on, hand over a new issue." },
  issue_adopted: {
    cause: "The issue became a sub-issue of another, and only an issue with no parent can be a target.",
    fix: "To go on with it alone, take it off its parent, then start the run again.",
  },
  pull_request_closed: { cause: "The pull request was closed.", fix: "To go on from its branch, start the run again." },
  label_removed: { cause: "The label that hands the issue to Factory was removed.", fix: "To go on, add it again." },
  operator_changed: {
    cause: "The assignees changed.",
    fix: "To go on, leave exactly one assignee, who has write access, then start the run again.",
  },
  repository_empty: {
    cause: "The repository has no commit to start from.",
    fix: "Push a first commit, then start the run again.",
  },
  base_missing: {
    cause: "The base branch does not exist.",
    fix: "Create it or correct `base` in the settings, then start the run again.",
  },
  too_many_sub_issues: {
    cause: `The issue has more than ${mostSubIssues} sub-issues, counting nested and closed ones.`,
    fix: "Move some to another parent, then start the run again.",
  },
  repository_archived: { cause: "The repository was archived.", fix: "Unarchive it, then start the run again." },
  text_not_approved: {
    cause:
      "Someone without write access edited or attached this issue after the run began, so the agent has not read it.",
    fix: "Read it, and if you approve, start the run again.",
  },
  agent_blocked: {
    cause: "The agent needs an answer.",
    fix: "Reply on this issue. The agent then goes on, with its work so far.",
  },
  no_change: {
    cause: "The agent changed nothing, so there is no pull request.",
    fix: "If it is right, close the issue. If not, say what is missing in a comment, then start the run again.",
  },
  result_invalid: {
    cause: "The agent ended without a valid result, also when it was asked once more.",
    fix: "To try again, start the run again. If it keeps happening, the admin should choose a model with structured output.",
  },
  attempt_timed_out: {
    cause: "The attempt reached its time limit.",
    fix: "Split the issue, or start the run again to go on from the work so far.",
  },
  passes_spent: {
    cause: "The agent used all its passes without finishing the task.",
    fix: "Narrow the task or add guidance in a comment, then start the run again.",
  },
  attempts_spent: { cause: "This run used all its attempts.", fix: "To allow as many again, start the run again." },
  commit_removed: {
    cause: "The commit for this task was reverted or taken off the branch.",
    fix: "To have it done afresh, start the run again.",
  },
  work_lost: {
    cause: "The agent's work is gone from where Factory kept it.",
    fix: "The admin should check the data folder. To start afresh, start the run again.",
  },
  infrastructure_failed: {
    cause: "Something that Factory depends on kept failing.",
    fix: "The admin can find more in Factory's log. Once it is mended, start the run again.",
  },
} satisfies Catalogue;
