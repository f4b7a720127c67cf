import type { Firing } from "../hooks/firing.ts";
import type { Target } from "../state.ts";
import { amend, type Folds } from "./fold.ts";

export const hookFolds = {
  "hook.fired": ({ firings }, { occasion }) => ({
    firings: { ...firings, [occasion.id]: { ...occasion, outputs: {}, problem: undefined, ended: false } },
  }),

  "action.intended": () => ({}),

  "action.finished": (target, { firing, action, output }) =>
    change(target, firing, { outputs: { ...target.firings[firing]?.outputs, [action]: output } }),

  "action.failed": (target, { firing, problem }) => change(target, firing, { problem }),

  "hook.ended": (target, { firing }) => change(target, firing, { ended: true }),

  "task.withdrawn": ({ tasks }, { task }) => {
    const { [task]: _, ...rest } = tasks;
    return { tasks: rest };
  },
} satisfies Partial<Folds>;

function change(target: Target, firing: string, fields: Partial<Firing>): Partial<Target> {
  return { firings: amend(target.firings, firing, fields) };
}
