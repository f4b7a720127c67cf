import type { Catalogue } from "./explanation.ts";

export const cacheProblems = {
  cache_origin_changed: {
    cause: "The worker's copy of this repository came from another GitHub, where its id may mean another repository.",
    fix:
      "Ask Factory's admin to give each deployment its own `FACTORY_DATA`, or, if GitHub has moved, to stop the worker " +
      "and delete the `repositories` folder there. Then start the run again.",
  },
  too_many_kept: {
    cause:
      "The worker keeps as many of this repository's computers as it may, each with work that could not be stored.",
    fix: "Ask Factory's admin to look at them with `factory cleanup` and remove some, then start the run again.",
  },
  workspace_not_found: {
    cause: "There is no workspace of that name.",
    fix: "`factory cleanup` lists them. Run it on the worker's host, with the worker's `FACTORY_DATA`.",
  },
} satisfies Catalogue;
