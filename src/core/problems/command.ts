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
  command_buried: {
    cause: "That comment has too many lines or too much Markdown for Factory to tell a command from a quoted one.",
    fix: "If you meant a command, put it on the first line of a new comment.",
  },
  steer_empty: {
    cause: "The steer says nothing.",
    fix: "Write what the agent should do after it, as in `/factory steer indent with tabs`.",
  },
  nothing_to_approve: {
    cause: "No change that waits for approval has that tree, or none waits.",
    fix: "Copy the command from Factory's latest comment about the change.",
  },
  approval_unclear: {
    cause: "More than one change has waited for approval, so Factory cannot tell which one you read.",
    fix: "Name its tree, as Factory's comment about that change shows.",
  },
  not_our_pull_request: {
    cause: "This pull request is not one of Factory's.",
    fix: "Give the command on an issue, or on the pull request that Factory opened for it.",
  },
  nothing_runs: { cause: "Factory is not running on this issue.", fix: "To start it, say `/factory run`." },
  already_merged: { cause: "This issue's pull request was merged.", fix: "For more work, open a new issue." },
  needs_open_issue: { cause: "The issue is closed.", fix: "Reopen it, then say `/factory run`." },
  needs_label: {
    cause: "The issue lacks the label that hands it to Factory: `ready-for-agent`, unless the settings name another.",
    fix: "Add it, and assign the issue to yourself.",
  },
  needs_operator: {
    cause: "A run needs exactly one assignee, who has write access.",
    fix: "Leave one such assignee, then say `/factory run`.",
  },
  needs_asking: {
    cause:
      "No writer has asked for a run: someone else labelled or assigned the issue last, or it or its pull request was closed since.",
    fix: "Read it, then say `/factory run`.",
  },
  name_invalid: {
    cause: "That names no repository or issue.",
    fix: "Write `owner/repo`, `owner/repo#12` or the issue's URL.",
  },
  repository_not_found: {
    cause: "The App is not installed on that repository, or there is no such repository.",
    fix: "Check the spelling, or add the repository on the installation's settings page.",
  },
  issue_not_found: {
    cause: "The repository has no such issue.",
    fix: "Check the number. It must be an issue's, and not a pull request's.",
  },
  not_running: {
    cause: "Factory is not running: no worker takes jobs.",
    fix: "Start it with `factory start` or `factory worker`. Run this command with the same `REDIS_URL`, or else the same `FACTORY_DATA` and user.",
  },
} satisfies Catalogue;
