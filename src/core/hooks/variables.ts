import { branchOf } from "../address.ts";
import { titleOf } from "../lookup.ts";
import type { Target } from "../state.ts";
import type { Firing } from "./firing.ts";

export const placeholder = /\{\{([^{}]*)\}\}/g;

export const variableNames = [
  "repository",
  "branch",
  "base",
  "operator",
  "issue.number",
  "issue.title",
  "issue.url",
  "task.number",
  "task.title",
  "pullRequest.number",
  "pullRequest.url",
  "cause",
] as const;

export type Variables = Record<string, string>;

export function outputName(id: string): string {
  return `steps.${id}.output`;
}

export function variablesOf(target: Target, { issue, cause, outputs }: Firing): Variables {
  const { place, base, run, pullRequest } = target;
  const fixed: Record<(typeof variableNames)[number], string> = {
    repository: place.repository,
    branch: branchOf(place.number),
    base: base?.branch ?? "",
    operator: run.status === "running" ? run.operator.login : "",
    "issue.number": `${place.number}`,
    "issue.title": titleOf(target, place.number),
    "issue.url": `${place.url}/issues/${place.number}`,
    "task.number": `${issue}`,
    "task.title": titleOf(target, issue),
    "pullRequest.number": `${pullRequest?.number ?? ""}`,
    "pullRequest.url": pullRequest ? `${place.url}/pull/${pullRequest.number}` : "",
    cause,
  };
  return { ...fixed, ...Object.fromEntries(Object.entries(outputs).map(([id, output]) => [outputName(id), output])) };
}

/** Makes a value safe where it stands. `before` is the text up to there. */
type Quoter = (value: string, name: string, before: string) => string;

/** Fills in the variables, once: what a value holds is never filled in again. */
export function fill(text: string, variables: Variables, quote: Quoter = (value) => value): string {
  return text.replaceAll(placeholder, (_, inside: string, offset: number) => {
    const name = inside.trim();
    return quote(variables[name] ?? "", name, text.slice(0, offset));
  });
}
