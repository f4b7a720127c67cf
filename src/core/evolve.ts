import { targetId } from "./address.ts";
import { attemptFolds } from "./folds/attempts.ts";
import { branchFolds } from "./folds/branch.ts";
import { commandFolds } from "./folds/commands.ts";
import { feedbackFolds } from "./folds/feedback.ts";
import type { Folds } from "./folds/fold.ts";
import { hookFolds } from "./folds/hooks.ts";
import { inquiryFolds } from "./folds/inquiries.ts";
import { issueFolds } from "./folds/issues.ts";
import { runFolds } from "./folds/run.ts";
import { surfaceFolds } from "./folds/surfaces.ts";
import { taskFolds } from "./folds/tasks.ts";
import type { FactType, Receipt } from "./receipt.ts";
import { defaultSettings } from "./settings.ts";
import type { Target } from "./state.ts";

const folds: Folds = {
  ...runFolds,
  ...commandFolds,
  ...issueFolds,
  ...taskFolds,
  ...attemptFolds,
  ...branchFolds,
  ...feedbackFolds,
  ...hookFolds,
  ...inquiryFolds,
  ...surfaceFolds,
};

export function evolve(state: Target | undefined, receipt: Receipt): Target {
  const target = state ?? found(receipt);
  return { ...target, ...fold(target, receipt), version: receipt.seq };
}

function fold<T extends FactType>(target: Target, receipt: Receipt<T>): Partial<Target> {
  return folds[receipt.type as T](target, receipt);
}

function found(first: Receipt): Target {
  if (first.type !== "target.located") throw new Error(`A target's stream cannot begin with ${first.type}`);
  return {
    id: targetId(first.place),
    version: 0,
    horizon: 0,
    foundAt: first.at,
    place: first.place,
    bot: first.bot,
    run: { status: "new" },
    seen: { at: 0, ids: [] },
    seenAt: 0,
    runs: 0,
    request: undefined,
    refusal: undefined,
    lastOrder: 0,
    abortedAt: 0,
    commands: {},
    steers: [],
    settings: defaultSettings,
    settingsProblem: undefined,
    block: undefined,
    stopsInARow: [],
    base: undefined,
    branch: { head: undefined, done: {}, landed: [], fork: undefined },
    heads: [],
    pushed: [],
    trees: {},
    proofs: {},
    pullRequest: undefined,
    reviews: [],
    ci: undefined,
    issues: {},
    blockers: {},
    waived: [],
    tasks: {},
    attempts: {},
    unserved: [],
    firings: {},
    inquiries: [],
    strays: [],
    audits: [],
    shown: {},
  };
}
