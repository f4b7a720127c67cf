import { type Inquiry, probeOf } from "../inquiry/inquiry.ts";
import { keysOf } from "../inquiry/plan.ts";
import type { Target } from "../state.ts";
import { addUsage, noUsage, type Usage } from "../usage.ts";
import { amend, amendAll, type Folds } from "./fold.ts";

const unopened = {
  phase: "reading",
  subject: undefined,
  commit: undefined,
  rounds: 0,
  asks: 0,
  flaw: undefined,
  decision: undefined,
  links: [],
  origin: undefined,
  usage: noUsage,
  problem: undefined,
  endedAt: undefined,
} satisfies Partial<Inquiry>;

/** Only the last inquiry can be open, so these receipts need not name it. */
export const inquiryFolds = {
  "inquiry.requested": ({ inquiries }, { asking, seq }) => ({
    inquiries: [...inquiries, { ...asking, ...unopened }],
    horizon: seq,
  }),

  "subject.read": (target, { subject }) => change(target, () => ({ subject })),

  "inquiry.opened": (target, { commit }) => change(target, () => ({ commit, phase: "gathering" })),

  "decision.made": (target, { decision, usage }) =>
    change(target, (inquiry) => ({
      ...answered(inquiry, usage),
      decision,
      flaw: undefined,
      rounds: inquiry.rounds + Number(decision.action === "apply_plan"),
    })),

  "decision.refused": (target, { flaw, usage }) => change(target, (inquiry) => ({ ...answered(inquiry, usage), flaw })),

  "decision.outdated": (target, { usage }) => change(target, (inquiry) => answered(inquiry, usage)),

  "plan.adopted": (target, { links }) => change(target, () => ({ links, phase: "filing" })),

  "plan.resumed": (target, { inquiry }) => {
    const earlier = target.inquiries.find(({ id }) => id === inquiry);
    if (!earlier) throw new Error(`A receipt names ${inquiry}, which no earlier receipt made`);
    const { id, askedAt, decision, origin = { id, askedAt } } = earlier;
    const refused = keysOf(earlier).find((key) => target.shown[key]?.problem);
    return {
      ...change(target, () => ({ decision, origin, phase: "filing" })),
      shown: refused ? amend(target.shown, refused, { problem: undefined, fingerprint: undefined }) : target.shown,
    };
  },

  "plan.filed": (target, { seq }) => ({ ...change(target, () => ({ phase: "filed" })), horizon: seq }),

  "inquiry.ended": (target, { problem, at }) => ({
    ...change(target, () => ({ phase: "ended", problem, endedAt: at })),
    attempts: amendAll(target.attempts, (one) => (!one.ending && probeOf(target, one) ? { cancelled: true } : {})),
    // An attempt whose job gave up still has its computer. It is due once more, to release that.
    tasks: amendAll(target.tasks, ({ followUp }) => (followUp?.probe ? { problem: undefined, parked: undefined } : {})),
  }),

  "strays.read": (_, { strays }) => ({ strays }),
} satisfies Partial<Folds>;

function answered({ asks, usage }: Inquiry, more: Usage): Partial<Inquiry> {
  return { asks: asks + 1, usage: addUsage(usage, more) };
}

function change({ inquiries }: Target, fields: (inquiry: Inquiry) => Partial<Inquiry>): Partial<Target> {
  return { inquiries: inquiries.map((one) => (one === inquiries.at(-1) ? { ...one, ...fields(one) } : one)) };
}
