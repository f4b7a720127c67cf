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
} satisfies Catalogue;
