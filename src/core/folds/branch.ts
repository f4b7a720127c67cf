import { heldTree } from "../approval.ts";
import { amendAll, type Folds } from "./fold.ts";

export const branchFolds = {
  "base.moved": (_, { base }) => ({ base }),

  "branch.moved": ({ heads }, { branch, seq }) => ({
    branch,
    heads: !branch.head || heads.includes(branch.head) ? heads : [...heads, branch.head],
    horizon: seq,
  }),

  "commit.checked": ({ proofs }, { proof }) => ({ proofs: { ...proofs, [proof.commit]: proof } }),

  "check.rerequested": ({ proofs }, { commit }) => {
    const { [commit]: _, ...rest } = proofs;
    return { proofs: rest };
  },

  "tree.approved": (target, { tree }) => ({
    trees: { ...target.trees, [tree]: "approved" },
    tasks: amendAll(target.tasks, (task) => (heldTree(target, task) === tree ? { problem: undefined } : {})),
  }),

  "push.intended": (target, { attempts, to }) => ({
    pushed: attempts.length > 0 ? [...target.pushed, to] : target.pushed,
    attempts: amendAll(target.attempts, ({ id }) => ({ pushing: attempts.includes(id) })),
  }),
} satisfies Partial<Folds>;
