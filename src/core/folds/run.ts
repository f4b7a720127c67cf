import { probeOf } from "../inquiry/inquiry.ts";
import type { Dispute, Request, Run, Target } from "../state.ts";
import { amendAll, type Folds } from "./fold.ts";

export const runFolds = {
  "target.located": (_, { place, bot }) => ({ place, bot }),

  "events.seen": (_, { seen, at }) => ({ seen, seenAt: at }),

  "settings.read": (_, { settings }) => ({ settings, settingsProblem: undefined }),

  "settings.refused": (_, { problem }) => ({ settingsProblem: problem }),

  // A writer's asking clears whatever waited for one.
  "run.started": (target, { operator, askedAt, unassigned = false, planned = false, seq, at }) => ({
    horizon: seq,
    runs: target.runs + 1,
    request: undefined,
    refusal: undefined,
    run: { status: "running", operator, askedAt, unassigned, planned, startedAt: at, attemptsMade: 0 },
    block: undefined,
    stopsInARow: [],
    tasks: amendAll(target.tasks, () => ({
      problem: undefined,
      parked: undefined,
      parks: 0,
      passes: 0,
      realigned: false,
    })),
    attempts: amendAll(target.attempts, ({ ending }) => (ending ? {} : { starts: 0 })),
    issues: amendAll(target.issues, ({ dispute }) => ({
      dispute: dispute && answer(dispute, askedAt, target.request),
    })),
    firings: amendAll(target.firings, () => ({ problem: undefined })),
    shown: amendAll(target.shown, ({ problem }) => ({
      setback: undefined,
      ...(problem && { problem: undefined, fingerprint: undefined }),
    })),
  }),

  "run.stopped": (target, { problem, seq }) => ended(target, { status: "stopped", problem }, seq),

  "audit.ended": ({ audits }, { ending, outcome }) => ({ audits: [...audits, { ending, outcome }] }),

  "run.blocked": (_, { problem }) => ({ block: problem }),

  "run.merged": (target, { seq }) => ended(target, { status: "merged" }, seq),
} satisfies Partial<Folds>;

/** A command can be handled late. Text that Factory saw only after the asking is weighed afresh, by GitHub's times. */
function answer(dispute: Dispute, askedAt: number, request: Request | undefined): Dispute | undefined {
  const seenWithIt = request?.via === "comment" && request.comment <= dispute.lastComment;
  return seenWithIt || dispute.at >= askedAt + 1000 ? undefined : { ...dispute, answered: true };
}

function ended(target: Target, run: Run, seq: number): Partial<Target> {
  return {
    run,
    horizon: seq,
    attempts: amendAll(target.attempts, (one) => (one.ending || probeOf(target, one) ? {} : { cancelled: true })),
    // An attempt whose job gave up still has its computer. It is due once more, to keep the diff and release that.
    tasks: amendAll(target.tasks, ({ phase }) => (phase === "attempting" ? { problem: undefined } : {})),
  };
}
