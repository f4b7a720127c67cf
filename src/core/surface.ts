import type { PullRequest } from "./snapshot.ts";

/** Text for people: a file in `templates/` and what it is filled with. */
export interface Wording {
  template: string;
  values: object;
}

interface Surfaces {
  /** Its key is its marker. */
  comment: { issue: number; body: Wording };
  "pull-request": { branch: string; base: string; title: string; body: Wording };
  label: { pullRequest: number; name: string };
  check: { name: string; head: string; conclusion: "success" | "failure" | "neutral"; title: string; summary: Wording };
  readiness: { pullRequest: PullRequest; ready: boolean };
}

export type SurfaceKind = keyof Surfaces;

/** One thing on GitHub that Factory keeps up to date. */
export type Surface<K extends SurfaceKind = SurfaceKind> = { [T in K]: { kind: T; key: string } & Surfaces[T] }[K];

export function belongsToPullRequest(key: string): boolean {
  return key.startsWith("pull-request");
}
