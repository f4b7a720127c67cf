import type { Shown, Target } from "../state.ts";
import { belongsToPullRequest } from "../surface.ts";
import { amend, type Folds } from "./fold.ts";

const unshown: Shown = {
  id: undefined,
  fingerprint: undefined,
  gist: undefined,
  at: 0,
  unsure: false,
  problem: undefined,
  setback: undefined,
};

export const surfaceFolds = {
  "pull_request.opened": (_, { pullRequest, seq }) => ({ pullRequest, horizon: seq }),

  "pull_request.closed": (target) => ({
    pullRequest: undefined,
    reviews: [],
    ci: undefined,
    shown: Object.fromEntries(Object.entries(target.shown).filter(([key]) => !belongsToPullRequest(key))),
  }),

  "write.intended": (target, { key }) => change(target, key, { unsure: true }),

  "write.postponed": (target, { key, fingerprint, until }) =>
    change(target, key, { setback: { rounds: (target.shown[key]?.setback?.rounds ?? 0) + 1, fingerprint, until } }),

  "surface.found": (target, { key, id }) => change(target, key, { id }),

  "surface.shown": (target, { key, id, fingerprint, gist, at }) =>
    change(target, key, { id, fingerprint, gist, at, unsure: false, problem: undefined, setback: undefined }),

  "surface.refused": (target, { key, fingerprint, problem }) => change(target, key, { fingerprint, problem }),
} satisfies Partial<Folds>;

function change(target: Target, key: string, fields: Partial<Shown>): Partial<Target> {
  return { shown: amend(target.shown, key, fields, unshown) };
}
