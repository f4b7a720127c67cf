import { fingerprint } from "../fingerprint.ts";
import type { Problem } from "../problem.ts";
import type { Target } from "../state.ts";
import type { Action, HookEvent } from "./settings.ts";

/** Something that happened, for which a hook can have actions. */
export interface Occasion {
  id: string;
  event: HookEvent;
  /** The issue that landed, or else the target. */
  issue: number;
  /** Why the run failed, if it did. */
  cause: string;
}

/** One hook, on one occasion. */
export interface Firing extends Occasion {
  /** What each action that is done gave, by its key. */
  outputs: Record<string, string>;
  /** While it has one, it waits for a writer. */
  problem: Problem | undefined;
  ended: boolean;
}

/** An action that is yet to run. */
export interface Turn {
  firing: Firing;
  action: Action;
  key: string;
  /** What people are told that it is called. */
  name: string;
}

/** Read from the present settings, so that an action which failed can be mended. */
export function turnsLeft({ settings }: Target, firing: Firing): Turn[] {
  if (firing.ended) return [];
  return (settings.hooks[firing.event] ?? [])
    .map((action, index) => {
      return { firing, action, key: keyOf(action), name: `${firing.event}, action ${action.id ?? index + 1}` };
    })
    .filter(({ key }) => !Object.hasOwn(firing.outputs, key));
}

/** It is not the action's place in the list, so nothing runs twice when another is put before it. */
export function keyOf(action: Action): string {
  return action.id ?? fingerprint(action);
}

export function openFirings({ run, settingsProblem, firings }: Target): Firing[] {
  if (run.status !== "running" || settingsProblem) return [];
  return Object.values(firings).filter(({ ended, problem }) => !ended && !problem);
}

/** What the host can do now: one hook's next actions, up to the first that is the agent's. */
export function hostTurns(target: Target): Turn[] {
  const runs = openFirings(target).map((firing) => {
    const turns = turnsLeft(target, firing);
    const agents = turns.findIndex(({ action }) => action.agent);
    return agents < 0 ? turns : turns.slice(0, agents);
  });
  return runs.find(({ length }) => length > 0) ?? [];
}
