import type { Catalogue } from "./explanation.ts";

export const inquiryProblems = {
  inquiry_busy: {
    cause: "Factory is still planning or investigating here.",
    fix: "Wait for its comment, or say `/factory abort`. Then ask again.",
  },
  inquiry_aborted: { cause: "A writer aborted it.", fix: "Nothing more happens until a writer asks." },
  inquiry_unsettled: {
    cause: "The issue kept changing while the supervisor was deciding.",
    fix: "Ask again once it is settled.",
  },
  inquiry_budget_spent: {
    cause: "It has spent its budget of model tokens, which all its tasks share.",
    fix: "Ask again, more narrowly. For a larger budget, raise `limits.targetTokens` if it is set, or ask the admin to raise `FACTORY_TARGET_TOKENS`.",
  },
  commit_gone: {
    cause: "The commit that Factory set out to read is on no branch any more, as after a forced push.",
    fix: "Ask again, and it reads the branch as it is now.",
  },
  subject_edited: {
    cause: "Someone without write access edited the issue just as you asked.",
    fix: "Read it, and if you approve, ask again.",
  },
  nothing_to_plan: { cause: "This issue's work is already on the branch.", fix: "For more work, open a new issue." },
  already_planned: {
    cause: "This issue has sub-issues already.",
    fix: "Edit them, or say `/factory plan` on one that is still too large.",
  },
  decision_invalid: {
    cause: "The supervisor gave no valid answer, also when it was asked once more.",
    fix: "Ask again. If it keeps happening, the admin should choose another `FACTORY_SUPERVISOR_MODEL`.",
  },
  supervisor_blocked: {
    cause: "The supervisor cannot go on without a person.",
    fix: "Give it what it needs in a comment, then ask again.",
  },
  task_too_large: {
    cause: "The agent finds this task too large for one attempt.",
    fix: "Factory tries once to split it, and says what came of that. You can also give it sub-issues yourself.",
  },
  not_too_large: {
    cause: "The supervisor finds that the task needs no splitting, so it is to be finished as it is.",
    fix: "Split it yourself, or start the run again.",
  },
  plan_awaits_run: {
    cause: "Factory has given this issue sub-issues, which no writer has approved yet.",
    fix: "Read them, edit what you like, then start the run again.",
  },
  children_unlinked: {
    cause: "These open issues name this one as their parent, but are not its sub-issues.",
    fix: "Say `/factory plan` to link them. To go on without them, start the run again.",
  },
} satisfies Catalogue;
