import type { Place } from "./address.ts";
import type { BlockerState, Declared, IssueState, Ref } from "./blockers.ts";
import type { Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";

/** One reading of what people did on GitHub. Times are in milliseconds, though GitHub's are whole seconds. */
export interface Snapshot {
  place: Place;
  /** The App's own account. */
  bot: Person;
  archived: boolean;
  /** Undefined while the repository has no commit. */
  base: Base | undefined;
  /** The head of the target's branch, as GitHub's API reports it. */
  head: string | undefined;
  settings: SettingsSeen;
  issue: IssueSeen;
  /** Those in this repository, at every depth. Each comes after its parent. */
  subIssues: SubIssueSeen[];
  /** The state of every blocker that these issues name, or named in their approved text, and that is not among them. */
  blockers: Record<Ref, BlockerState>;
  /** Those from the target's branch in this repository, newest first. */
  pullRequests: PullRequestSeen[];
}

export type SettingsSeen = { settings: Settings } | { problem: Problem };

export interface Person {
  id: number;
  login: string;
}

export interface Base {
  branch: string;
  head: string;
}

export interface Act {
  at: number;
  /** False also for a bot, and for an account that was deleted. */
  byWriter: boolean;
}

interface AnyIssueSeen {
  number: number;
  state: IssueState;
  /** Undefined for a bot, and for an account that was deleted. */
  author: string | undefined;
  title: string;
  body: string;
  /** What the body says that it waits for. */
  blockers: Declared;
  /** Its native blocked-by links. */
  linked: Ref[];
  /** Its open sub-issues in other repositories. */
  elsewhere: Ref[];
  /** The last edit of the title and the last of the body, where there was one. */
  edits: Act[];
  labels: string[];
  assignees: (Person & { writer: boolean })[];
  /** Oldest first. They reach back at least to the last one that was read before. */
  comments: CommentSeen[];
  /** Whether `comments` reaches back to the first. */
  allComments: boolean;
}

export interface IssueSeen extends AnyIssueSeen {
  hasParent: boolean;
  /** Labellings, assignments and closings, oldest first. */
  events: IssueEvent[];
}

export interface SubIssueSeen extends AnyIssueSeen {
  parent: number;
  /** Its latest attachment to a parent. Undefined if GitHub does not show it yet. */
  attached: Act | undefined;
}

export interface IssueEvent extends Act {
  id: string;
  kind: "labelled" | "assigned" | "closed";
  /** The label's name, the assignee's login, or nothing. */
  subject: string;
}

export interface Comment {
  id: number;
  author: string;
  body: string;
}

export interface CommentSeen extends Comment {
  /** Whether its author and its last editor are both writers. */
  byWriter: boolean;
  /** Set on Factory's own comments. */
  marker: string | undefined;
}

export interface PullRequest {
  number: number;
  nodeId: string;
}

export interface PullRequestSeen extends PullRequest {
  state: "open" | "closed" | "merged";
}
