/** An issue as people name it: `#4` in the target's repository, and `owner/name#9`, in lower case, in another. */
export type Ref = string;

/** What an issue's text says that it waits for. Undefined if it has no such section, and empty for "None". */
export type Declared = Ref[] | "unclear" | undefined;

/** A merged pull request counts as completed, and one closed unmerged as not planned. */
export type IssueState = "open" | "completed" | "not planned";

/** `unknown`: it does not exist, or the App cannot see it. */
export type BlockerState = IssueState | "unknown";

export function refTo(issue: number): Ref {
  return `#${issue}`;
}
