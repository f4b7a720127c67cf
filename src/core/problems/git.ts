import type { Catalogue } from "./explanation.ts";

export const gitProblems = {
  candidate_unreadable: {
    cause: "Factory could not read the agent's change from its work tree.",
    fix: "Mend what git names, or tell the agent to avoid it, then start the run again.",
  },
  candidate_too_large: {
    cause: "The agent's change is too large to bring back. It stays in its computer until the admin removes that.",
    fix: "Add build output and dependencies to `.gitignore`, or split the issue, then start the run again.",
  },
  candidate_invalid: {
    cause: "The agent's change is damaged, or touches a path that is not safe to commit.",
    fix: "Start the run again. If it names a path, tell the agent to leave that path alone.",
  },
  candidate_conflicts: {
    cause: "The agent's change conflicts with commits that arrived while it worked.",
    fix: "Start the run again, so that the agent starts from the branch as it is now.",
  },
  submodule_unreadable: {
    cause: "Factory cannot read a submodule.",
    fix: "Install the App on the submodule's repository, or set `update = none` for it in `.gitmodules` to work without it, then start the run again.",
  },
  submodule_edited: {
    cause: "The agent changed files in a submodule, which a pull request here cannot carry.",
    fix: "Make that change in the submodule's own repository, or tell the agent to leave it alone, then start the run again.",
  },
  lfs_refused: {
    cause: "GitHub refused to send or take a file in Git LFS.",
    fix: "If the file is missing, upload it with `git lfs push --all`. Otherwise check the account's LFS quota. Then start the run again.",
  },
  lfs_too_large: {
    cause: "The branch's files in Git LFS are too large for a computer.",
    fix: "Set `base` in `.github/factory.yml` to a branch with fewer of them, then start the run again.",
  },
  git_too_old: {
    cause: "The branch moved while the agent worked, and the git on Factory's host is too old to merge the two.",
    fix: "Ask Factory's admin to install git 2.38 or later, then start the run again.",
  },
  push_rewrites_history: {
    cause: "The push would have removed commits from the branch, which Factory never does.",
    fix: "Start the run again. If it happens twice, report it as a bug in Factory.",
  },
  push_needs_workflows_permission: {
    cause: "The change edits a GitHub Actions workflow, and the App may not do that.",
    fix: "Make that edit yourself, or ask Factory's admin to give the App the **Workflows** permission, then start the run again.",
  },
  push_breaks_ruleset: {
    cause: "A ruleset of this repository refused the push.",
    fix: "Let the App bypass that ruleset, or leave `factory/*` branches out of it, then start the run again.",
  },
  push_to_protected_branch: {
    cause: "A branch protection rule refused the push.",
    fix: "Let the App push to `factory/*` branches, or leave them out of the rule, then start the run again.",
  },
  push_branch_name_taken: {
    cause: "Git cannot create the branch, because another branch's name is a part of its path.",
    fix: "Rename the other branch (it is most likely `factory`), then start the run again.",
  },
  push_refused: {
    cause: "GitHub refused the push.",
    fix: "Mend what GitHub names, then start the run again.",
  },
} satisfies Catalogue;
