import type { Folds } from "./fold.ts";

export const branchFolds = {
  "base.moved": (_, { base }) => ({ base }),

  "branch.moved": (_, { branch, seq }) => ({ branch, horizon: seq }),

  "push.intended": () => ({}),
} satisfies Partial<Folds>;
