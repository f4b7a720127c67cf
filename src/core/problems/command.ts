import type { Catalogue } from "./explanation.ts";

export const commandProblems = {
  not_a_writer: {
    cause: "Only people with write access to this repository can give Factory commands.",
    fix: "Ask one of them.",
  },
  command_unknown: {
    cause: "Factory does not know that command.",
    fix: "`/factory help` lists the ones that it knows.",
  },
  commands_several: {
    cause: "That comment holds more than one command, so Factory obeyed none of them.",
    fix: "Send each in a comment of its own.",
  },
  steer_empty: {
    cause: "The steer says nothing.",
    fix: "Write what the agent should do after it, as in `/factory steer indent with tabs`.",
  },
  not_our_pull_request: {
    cause: "This pull request is not one of Factory's.",
    fix: "Give the command on an issue, or on the pull request that Factory opened for it.",
  },
  nothing_runs: { cause: "Factory is not running on this issue.", fix: "To start it, say `/factory run`." },
  already_merged: { cause: "This issue's pull request was merged.", fix: "For more work, open a new issue." },
  needs_open_issue: { cause: "The issue is closed.", fix: "Reopen it, then say `/factory run`." },
  needs_label: {
    cause: "The issue lacks the `ready-for-agent` label.",
    fix: "Add it, and assign the issue to yourself.",
  },
  needs_operator: {
    cause: "A run needs exactly one assignee, who has write access.",
    fix: "Leave one such assignee, then say `/factory run`.",
  },
} satisfies Catalogue;
