import type { Catalogue } from "./explanation.ts";

export const setupProblems = {
  redis_missing: {
    cause: "Factory could not run `redis-server`.",
    fix: "Install it (`sudo apt-get install redis-server util-linux`, or `sudo dnf install redis util-linux`), or set `REDIS_URL` to a Redis of your own.",
  },
  redis_in_use: {
    cause: "Another Factory is already running on this data folder.",
    fix: "Stop it first, or give this one a data folder of its own.",
  },
  redis_failed: {
    cause: "Factory's own Redis stopped while it was starting.",
    fix: "Mend what its log names, then start Factory again.",
  },
} satisfies Catalogue;
