import { fingerprint } from "../fingerprint.ts";
import { hostTurns, openFirings, type Turn, turnsLeft } from "../hooks/firing.ts";
import { occasionsOf } from "../hooks/occasions.ts";
import { fill, variablesOf } from "../hooks/variables.ts";
import { latestAttempt, resultOf, tasksOf } from "../lookup.ts";
import type { Problem } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { Target } from "../state.ts";
import { addFollowUp } from "./follow-ups.ts";
import type { Rules, Ruling } from "./rule.ts";

export const hookRules = {
  "action.intend"(target, { firing, action }): Ruling {
    const [next] = hostTurns(target);
    return next?.key === action && next.firing.id === firing
      ? [{ type: "action.intended", firing, action }]
      : "superseded";
  },

  "action.finish": (_, { firing, action }) => [{ type: "action.finished", firing, action, output: "" }],
} satisfies Partial<Rules>;

/** Only what has just happened fires a hook, so one that is added later does not act on the past. */
export function fireHooks(before: Target | undefined, target: Target): Fact[] {
  const { settings, firings } = target;
  if (Object.keys(settings.hooks).length === 0) return [];
  const wanted = occasionsOf(target).filter(({ id, event }) => settings.hooks[event]?.length && !firings[id]);
  const past = before && wanted.length > 0 ? occasionsOf(before).map(({ id }) => id) : [];
  return wanted.filter(({ id }) => !past.includes(id)).map((occasion) => ({ type: "hook.fired", occasion }));
}

export function failHook(target: Target, { code, detail = code }: Problem): Fact[] {
  const [turn] = hostTurns(target);
  if (!turn) return [];
  const problem: Problem = { code: "hook_failed", detail: `${turn.name}: ${detail}` };
  return [{ type: "action.failed", firing: turn.firing.id, action: turn.key, problem }];
}

/** An agent's action is a task like any other. Its summary is the action's output. */
export function collectOutputs(target: Target): Fact[] {
  return agentTurns(target).flatMap((turn): Fact[] => {
    const task = target.tasks[taskIdOf(turn)];
    if (task?.phase !== "done") return [];
    const output = resultOf(latestAttempt(target, task))?.summary ?? "";
    return [{ type: "action.finished", firing: turn.firing.id, action: turn.key, output }];
  });
}

export function advanceHooks(target: Target): Fact[] {
  return [
    ...agentTurns(target).flatMap((turn) => handToAgent(target, turn)),
    ...openFirings(target)
      .filter((firing) => turnsLeft(target, firing).length === 0)
      .map(({ id }): Fact => ({ type: "hook.ended", firing: id })),
  ];
}

function handToAgent(target: Target, turn: Turn): Fact[] {
  const prompt = fill(turn.action.agent ?? "", variablesOf(target, turn.firing));
  const brief = { template: "hook-v1", values: { prompt } };
  return addFollowUp(target, taskIdOf(turn), { kind: "hook", title: `Run the hook ${turn.name}`, brief });
}

/** The task of an action that has been rewritten or removed since. */
export function withdrawOutdated(target: Target): Fact[] {
  if (target.run.status !== "running" || target.settingsProblem) return [];
  const wanted = agentTurns(target).map(taskIdOf);
  return tasksOf(target)
    .filter(({ id, followUp, phase }) => followUp?.kind === "hook" && phase === "pending" && !wanted.includes(id))
    .map(({ id }) => ({ type: "task.withdrawn", task: id }));
}

function agentTurns(target: Target): Turn[] {
  return openFirings(target)
    .flatMap((firing) => turnsLeft(target, firing).slice(0, 1))
    .filter(({ action }) => action.agent);
}

function taskIdOf({ firing, action }: Turn): string {
  return `hook-${fingerprint([firing.id, action])}`;
}
