import type { Folds } from "./fold.ts";

export const feedbackFolds = {
  "reviews.read": ({ reviews }, { written, removed }) => {
    const outdated = new Set([...removed, ...written.map(({ id }) => id)]);
    return { reviews: [...reviews.filter(({ id }) => !outdated.has(id)), ...written].sort((a, b) => a.id - b.id) };
  },

  "ci.read": (_, { ci }) => ({ ci }),
} satisfies Partial<Folds>;
