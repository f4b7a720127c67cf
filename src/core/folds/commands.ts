import { amend, amendAll, type Folds } from "./fold.ts";

export const commandFolds = {
  "command.received": (target, { comment, on, reaction }) => ({
    commands: { ...target.commands, [comment]: { id: comment, on, reaction, reply: undefined } },
  }),

  "command.answered": (target, { comment, reply }) => ({
    commands: amend(target.commands, comment, { reply }),
    request: target.request?.via === "comment" && target.request.comment === comment ? undefined : target.request,
  }),

  "run.requested": (target, { request, seq }) => ({
    request,
    refusal: undefined,
    lastOrder: request.via === "comment" ? request.comment : target.lastOrder,
    horizon: seq,
  }),

  "run.refused": (_, { problem }) => ({ request: undefined, refusal: problem }),

  "abort.requested": (_, { comment, askedAt, seq }) => ({
    request: undefined,
    lastOrder: comment,
    abortedAt: askedAt,
    horizon: seq,
  }),

  // A writer is at the wheel, so the cap on passes counts afresh.
  "steer.received": (target, { steer }) => ({
    steers: [...target.steers, steer].sort((a, b) => a.id - b.id),
    tasks: amendAll(target.tasks, () => ({ passes: 0 })),
  }),

  "steer.delivered": (target, { attempt, steer }) => ({
    attempts: amend(target.attempts, attempt, { heard: [...(target.attempts[attempt]?.heard ?? []), steer] }),
  }),
} satisfies Partial<Folds>;
