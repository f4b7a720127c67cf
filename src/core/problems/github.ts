import type { Catalogue } from "./explanation.ts";

export const githubProblems = {
  github_forbidden: {
    cause: "GitHub did not allow Factory to write here.",
    fix: "Ask the admin to grant the App the permissions in `app.yml`, then start the run again.",
  },
  github_refused: {
    cause: "GitHub refused one of Factory's writes.",
    fix: "Mend what it names, then start the run again.",
  },
  github_too_old: {
    cause: "This GitHub server lacks a part of the API that Factory reads, such as sub-issues or issue dependencies.",
    fix: "Upgrade GitHub Enterprise Server to a release that has both.",
  },
  push_needs_signatures: {
    cause:
      "A rule of this repository demands signed commits, and GitHub refused the push although Factory signs its own.",
    fix: "Mend what GitHub names, or let the App bypass the rule, then start the run again.",
  },
  signing_failed: {
    cause: "A rule of this repository demands signed commits, and GitHub did not sign an exact copy of Factory's.",
    fix: "Let the App bypass the rule, or ask the server's admin to turn on web commit signing, then start the run again.",
  },
} satisfies Catalogue;
