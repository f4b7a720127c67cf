import type { Place } from "./address.ts";
import type { BlockerState, Declared, IssueState, Ref } from "./blockers.ts";
import type { Feedback } from "./feedback.ts";
import type { Problem } from "./problem.ts";
import type { Settings } from "./settings.ts";

export const mostSubIssues = 200;

/** One reading of what people did on GitHub. Times are in milliseconds, though GitHub's are whole seconds. */
export interface Snapshot {
  place: Place;
  /** The App's own account. */
  bot: Person;
  archived: boolean;
  /** Whether the admin has turned Factory off for the repository. */
  disabled?: boolean;
  /** Undefined while the repository has no commit, or lacks the branch that its settings name. */
  base: Base | undefined;
  /** The head of the target's branch, as GitHub's API reports it. */
  head: string | undefined;
  settings: SettingsSeen;
  /** What the settings said when they last had no mistake. */
  lastValid?: Intake;
  issue: IssueSeen;
  /** Those in this repository, at every depth. Each comes after its parent. */
  subIssues: SubIssueSeen[];
  /** Writers' open issues here, with no parent, that name the target as their parent in text. In ascending order. */
  strays?: number[];
  /** Set if there are too many sub-issues, in which case none is listed. */
  oversized?: boolean;
  /** The state of every blocker that these issues name, or named in their approved text, and that is not among them. */
  blockers: Record<Ref, BlockerState>;
  /** Those from the target's branch in this repository, newest first. */
  pullRequests: PullRequestSeen[];
  /** Set if one of them is open. */
  feedback?: Feedback;
}

export type SettingsSeen = { settings: Settings } | { problem: Problem };

/** The settings that matter before a run has begun. */
export type Intake = Pick<Settings, "labels" | "implementUnassigned" | "base">;

export interface Person {
  id: number;
  login: string;
}

export interface Base {
  branch: string;
  head: string;
  /** Whether it is the repository's default branch. */
  isDefault?: boolean;
}

export interface Act {
  at: number;
  /** False also for a bot, and for an account that was deleted. */
  byWriter: boolean;
}

export interface AnyIssueSeen {
  number: number;
  state: IssueState;
  /** Undefined for a bot, and for an account that was deleted. */
  author: string | undefined;
  /** Whether its author is a writer, or Factory. */
  byWriter: boolean;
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
  /** Unset for a bot, and for an account that was deleted. */
  actor?: Person;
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
  closedAt?: number;
}
