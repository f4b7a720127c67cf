import type { Catalogue } from "./explanation.ts";

export const guardProblems = {
  needs_approval: {
    cause: "This change waits for a writer's approval, and has not been pushed.",
    fix: "Read the diff. Approve it, or say with `/factory steer` what to change.",
  },
  secret_found: {
    cause: "This change seems to hold a secret, so it has not been pushed.",
    fix: "Start the run again to have the agent take it out. If it is no secret, approve the change.",
  },
  file_too_large: {
    cause: "The change holds a file of more than 100 MiB, which GitHub refuses.",
    fix: "Say with `/factory steer` that the agent must leave the file out, then start the run again.",
  },
  conflict_markers_left: {
    cause: "The change still holds the markers of a conflict.",
    fix: "Start the run again, for more passes.",
  },
} satisfies Catalogue;
