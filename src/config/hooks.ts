import { closest } from "fastest-levenshtein";
import { keyOf } from "../core/hooks/firing.ts";
import { type Action, type HookEvent, type Hooks, hookEvents } from "../core/hooks/settings.ts";
import { outputName, placeholder, variableNames } from "../core/hooks/variables.ts";
import { readGhCall } from "./gh-call.ts";

/** What the schema cannot see, found when the file is read and not when the hook fires. Paths begin at the event. */
export function flawsOfHooks(hooks: Hooks): { path: PropertyKey[]; message: string }[] {
  return hookEvents.flatMap((event) =>
    (hooks[event] ?? []).flatMap((action, index, all) =>
      flawsOf(event, action, all.slice(0, index)).map((message) => ({ path: [event, index], message })),
    ),
  );
}

function flawsOf(event: HookEvent, action: Action, earlier: Action[]): string[] {
  const flaws = unknownVariables(action, earlier);
  const call = action.command && readGhCall(action.command);
  if (typeof call === "string") flaws.push(call);
  if (action.agent && event === "run:failed") flaws.push("cannot be an agent's: a run that has failed starts none");
  if (earlier.some((other) => keyOf(other) === keyOf(action))) {
    flaws.push("repeats an earlier action or its id. Give each an id of its own");
  }
  return flaws;
}

function unknownVariables({ agent, comment, command }: Action, earlier: Action[]): string[] {
  const outputs = earlier.flatMap(({ id, agent }) => (id && agent ? [outputName(id)] : []));
  const known = [...variableNames, ...outputs];
  return [...(agent ?? comment ?? command?.join("\n") ?? "").matchAll(placeholder)]
    .map(([, name = ""]) => name.trim())
    .filter((name) => !known.includes(name))
    .map((name) => `"${name}" is not a variable here. Did you mean "${closest(name, known)}"?`);
}
