import type { Catalogue } from "./explanation.ts";

export const graphProblems = {
  blockers_unclear: {
    cause: "This issue says that it is blocked, but names no issue, or has too many lines or list items to be read.",
    fix: "Edit it to name its blockers, as in `Blocked by #4`, or to say `Blocked by: None`. Move a long log or list into a comment. The run then goes on.",
  },
  blockers_cycle: {
    cause: "These issues wait for each other, so none of them can start.",
    fix: "Remove one of the blockers between them. The run then goes on.",
  },
  blocker_unknown: {
    cause: "This issue is blocked by one that does not exist, or that Factory cannot see.",
    fix: "Correct the reference or remove it. The run then goes on.",
  },
  blocker_not_planned: {
    cause: "This issue is blocked by one that was closed as not planned.",
    fix: "To go on without the blocker, start the run again. Otherwise reopen it, or close this issue too.",
  },
  state_label_missing: {
    cause: "This sub-issue does not say whether it is the agent's or a person's.",
    fix: "Give it one of those two labels. The run then goes on.",
  },
  state_labels_clash: {
    cause: "This sub-issue is labelled as both the agent's and a person's.",
    fix: "Remove one of those two labels. The run then goes on.",
  },
  several_assignees: {
    cause: "This sub-issue has several assignees, so Factory cannot tell whose it is.",
    fix: "Leave one assignee, or none. The run then goes on.",
  },
  sub_issue_elsewhere: {
    cause: "This issue has open sub-issues in another repository, where this pull request cannot deliver them.",
    fix: "Finish and close them there, or take them off this issue. Until then the pull request stays a draft.",
  },
  circuit_broken: {
    cause: "Two tasks in a row stopped for the same reason, so Factory starts no more.",
    fix: "Mend what their comments name, then start the run again.",
  },
} satisfies Catalogue;
