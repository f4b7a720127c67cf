import type { PullRequest } from "./snapshot.ts";
import type { Reaction } from "./state.ts";

/** Text for people: a file in `templates/` and what it is filled with. */
export interface Wording {
  template: string;
  values: object;
  /** The repository's own words, for the place that the template keeps for them. */
  own?: string;
}

interface Surfaces {
  /** Its key is its marker. */
  comment: { issue: number; body: Wording };
  reaction: { comment: number; content: Reaction };
  "pull-request": { branch: string; base: string; title: string; body: Wording };
  label: { pullRequest: number; name: string };
  check: { name: string; head: string; conclusion: "success" | "failure" | "neutral"; title: string; summary: Wording };
  /** Its key is its marker. */
  "thread-reply": { pullRequest: number; thread: number; body: Wording };
  "review-request": { pullRequest: number; reviewers: string[] };
  /** Its key is its marker, and its id is its number. None was made before `since`. */
  "sub-issue": { parent: number; title: string; body: Wording; label: string; blockedBy: number[]; since: number };
  /** Makes an issue that exists a sub-issue. Its id is that issue's number. */
  link: { parent: number; issue: number };
  readiness: { pullRequest: PullRequest; ready: boolean };
}

export type SurfaceKind = keyof Surfaces;

interface Tracked {
  key: string;
  /** The fingerprint of the part that is news. While it stays the same, changes are gathered into fewer writes. */
  gist?: string;
}

/** One thing on GitHub that Factory keeps up to date. */
export type Surface<K extends SurfaceKind = SurfaceKind> = { [T in K]: { kind: T } & Tracked & Surfaces[T] }[K];

export function belongsToPullRequest(key: string): boolean {
  return key.startsWith("pull-request");
}
