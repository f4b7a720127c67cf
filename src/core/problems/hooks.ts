import type { Catalogue } from "./explanation.ts";

export const hookProblems = {
  hook_failed: {
    cause: "An action of a hook failed, so the actions after it have not run.",
    fix: "Mend it in `.github/factory.yml`, then start the run again. The hook goes on from that action.",
  },
} satisfies Catalogue;
