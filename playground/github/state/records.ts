import type { BareRepository } from "../git/bare-repository.ts";

export type Role = "admin" | "write" | "read";

export interface Account {
  id: number;
  login: string;
  name: string;
  type: "User" | "Bot" | "Organization";
}

export interface Repository {
  id: number;
  owner: Account;
  name: string;
  private: boolean;
  archived: boolean;
  /** Whether the App's installation covers it. */
  installed: boolean;
  /** Whether its plan has draft pull requests. */
  drafts: boolean;
  /** The full names that it has had, which redirect to it. */
  formerNames: string[];
  defaultBranch: string;
  pushedAt: string | null;
  /** By login. */
  roles: Map<string, Role>;
  git: BareRepository;
  labels: Label[];
  /** Pull requests too, in the order of their numbers. */
  issues: Issue[];
  checkRuns: CheckRun[];
  statuses: Status[];
}

export interface Label {
  id: number;
  name: string;
  color: string;
  description: string | null;
}

/** Something that a person wrote and may edit. */
export interface Writing {
  id: number;
  body: string;
  author: Account;
  editor: Account | null;
  createdAt: string;
  updatedAt: string;
  lastEditedAt: string | null;
  /** Newest first. */
  edits: { at: string; by: Account }[];
}

export type StateReason = "completed" | "not_planned" | "duplicate" | "reopened";

export interface Issue extends Writing {
  repository: Repository;
  number: number;
  title: string;
  state: "open" | "closed";
  stateReason: StateReason | null;
  closedAt: string | null;
  labels: Label[];
  assignees: Account[];
  comments: Comment[];
  timeline: TimelineEvent[];
  mentions: Mention[];
  parent: Issue | null;
  subIssues: Issue[];
  blockedBy: Issue[];
  blocking: Issue[];
  pull?: Pull;
}

/** A cross-reference from the body of another issue or pull request. */
export interface Mention {
  id: number;
  source: Issue;
  actor: Account;
  createdAt: string;
}

export interface Pull {
  id: number;
  head: { ref: string; sha: string };
  base: { ref: string; sha: string };
  draft: boolean;
  merge: { sha: string; by: Account; at: string } | null;
  requestedReviewers: Account[];
  reviews: Review[];
  reviewComments: ReviewComment[];
}

export type PullRequest = Issue & { pull: Pull };

export interface Comment extends Writing {
  issue: Issue;
  reactions: Reaction[];
}

export interface Reaction {
  id: number;
  content: "+1" | "-1" | "laugh" | "confused" | "heart" | "hooray" | "rocket" | "eyes";
  author: Account;
  createdAt: string;
}

export type Happening =
  | { event: "labeled" | "unlabeled"; label: Label }
  | { event: "assigned" | "unassigned"; assignee: Account }
  | { event: "renamed"; from: string; to: string }
  | { event: "closed" | "reopened"; stateReason: StateReason | null }
  | { event: "sub_issue_added" | "sub_issue_removed"; subIssue: Issue }
  | { event: "parent_issue_added" | "parent_issue_removed"; parent: Issue }
  | { event: "merged" | "ready_for_review" | "convert_to_draft" };

export type TimelineEvent = Happening & { id: number; actor: Account; createdAt: string };

export interface Review extends Writing {
  state: "APPROVED" | "CHANGES_REQUESTED" | "COMMENTED";
  sha: string;
}

export interface ReviewComment extends Writing {
  review: Review;
  path: string;
  line: number | undefined;
  inReplyTo: number | undefined;
}

export const conclusions = [
  "success",
  "failure",
  "neutral",
  "cancelled",
  "skipped",
  "timed_out",
  "action_required",
] as const;

export interface CheckRun {
  id: number;
  app: { id: number; slug: string };
  /** The name of its workflow, if it plays an Actions job. */
  workflow?: string;
  name: string;
  sha: string;
  status: "queued" | "in_progress" | "completed";
  conclusion: (typeof conclusions)[number] | null;
  externalId: string | null;
  detailsUrl: string | null;
  output: { title: string; summary: string; text?: string } | null;
  annotations: { path: string; message: string }[];
  startedAt: string;
  completedAt: string | null;
}

export interface Status {
  id: number;
  sha: string;
  state: "error" | "failure" | "pending" | "success";
  context: string;
  description: string | null;
  targetUrl: string | null;
  author: Account;
  createdAt: string;
}

export function isPullRequest(issue: Issue): issue is PullRequest {
  return issue.pull !== undefined;
}

export function fullName(repository: Repository): string {
  return `${repository.owner.login}/${repository.name}`;
}

/** Logins, labels and repositories' names ignore case. */
export function sameName(one: string, other: string): boolean {
  return one.toLowerCase() === other.toLowerCase();
}

export function findLabel(labels: Label[], name: string): Label | undefined {
  return labels.find((label) => sameName(label.name, name));
}
