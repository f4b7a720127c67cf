import { attemptOf } from "../lookup.ts";
import type { Attempt, Target } from "../state.ts";
import { type Entry, type Home, livesIn, type Scope, type Stub, scopes } from "./entry.ts";

/** Where an attempt's scope of this name is, within its repository. */
export function homeOf(target: Target, attempt: Attempt, scope: Scope): Home {
  const owners = {
    agent: attempt.agent,
    repository: "",
    target: target.id,
    task: `${target.id}/${attempt.task}`,
    candidate: attempt.id,
    integration: target.id,
  };
  return { scope, owner: owners[scope] };
}

/** A candidate holds the work of the attempts that it builds on, and so their entries too. */
export function seenBy(target: Target, attempt: Attempt): (stub: Stub) => boolean {
  const homes = [
    ...scopes.map((scope) => homeOf(target, attempt, scope)),
    ...lineOf(target, attempt).map((earlier) => homeOf(target, earlier, "candidate")),
  ];
  return (stub) => homes.some((home) => livesIn(stub, home));
}

/** The attempt, the one whose work it started with, and so on. */
export function lineOf(target: Target, attempt: Attempt): Attempt[] {
  return attempt.after ? [attempt, ...lineOf(target, attemptOf(target, attempt.after))] : [attempt];
}

/** What the checks showed, as entries of the integration scope. */
export function checksShown(target: Target): Entry[] {
  return Object.values(target.proofs).map(({ commit, results }) => {
    const id = commit.slice(0, 12);
    const shown = results.map(({ command, status, seconds }) => `${status} in ${seconds} s: ${command}`);
    const text = `Factory checked the commit ${id}. ${shown.join("; ") || "There are no checks."}`;
    return { id, at: target.foundAt, scope: "integration", owner: target.id, text };
  });
}
