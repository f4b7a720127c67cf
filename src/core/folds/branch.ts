import { amendAll, type Folds } from "./fold.ts";

export const branchFolds = {
  "base.moved": (_, { base }) => ({ base }),

  "branch.moved": (_, { branch, seq }) => ({ branch, horizon: seq }),

  "push.intended": (target, { attempts }) => ({
    attempts: amendAll(target.attempts, ({ id }) => ({ pushing: attempts.includes(id) })),
  }),
} satisfies Partial<Folds>;
