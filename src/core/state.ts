import type { Place } from "./address.ts";
import type { AuditOutcome } from "./audit-due.ts";
import type { BlockerState, Declared, IssueState, Ref } from "./blockers.ts";
import type { Reply } from "./command.ts";
import type { Answers, Ci, Review } from "./feedback.ts";
import type { Firing } from "./hooks/firing.ts";
import type { Inquiry, Probe } from "./inquiry/inquiry.ts";
import type { Report } from "./inquiry/report.ts";
import type { Problem } from "./problem.ts";
import type { Proof } from "./proof.ts";
import type { DeliveryResult } from "./result.ts";
import type { Settings } from "./settings.ts";
import type { Base, Comment, Person, PullRequest } from "./snapshot.ts";
import type { Wording } from "./surface.ts";
import type { Usage } from "./usage.ts";

/** All that a target's receipts add up to. */
export interface Target {
  id: string;
  /** How many receipts it has. */
  version: number;
  /** The version of the last receipt that a reading of GitHub could undo if it began earlier. */
  horizon: number;
  foundAt: number;
  place: Place;
  bot: Person;
  run: Run;
  seen: Watermark;
  /** When the watermark last moved. */
  seenAt: number;
  /** How many times a writer has asked for a run. */
  runs: number;
  /** It waits for a snapshot. */
  request: Request | undefined;
  /** Why the last request was refused, if it was the admin's. */
  refusal: Problem | undefined;
  /** The comment that holds the latest `run` or `abort`. */
  lastOrder: number;
  abortedAt: number;
  commands: Record<number, Received>;
  steers: Steer[];
  /** The last that were valid. */
  settings: Settings;
  /** While the file has a mistake, no attempt is queued. */
  settingsProblem: Problem | undefined;
  /** While it has one, no attempt is queued. A writer's asking clears it. */
  block: Problem | undefined;
  /** The tasks that have stopped since one last succeeded. */
  stopsInARow: { task: string; problem: Problem }[];
  base: Base | undefined;
  branch: Branch;
  /** Every head that the branch has had. */
  heads: string[];
  /** The commits that Factory has pushed, or begun to. */
  pushed: string[];
  /** The candidates' trees that have waited for a writer's approval. */
  trees: Record<string, "held" | "approved">;
  /** By commit. */
  proofs: Record<string, Proof>;
  pullRequest: PullRequest | undefined;
  /** The requests for changes that no follow-up had taken up at the last snapshot. */
  reviews: Review[];
  ci: Ci | undefined;
  issues: Record<number, Issue>;
  /** The blockers that are not among the target's own issues. */
  blockers: Record<Ref, BlockerState>;
  /** Blockers that were closed as not planned, and that a writer chose to go on without. */
  waived: Ref[];
  tasks: Record<string, Task>;
  attempts: Record<string, Attempt>;
  /** The routes of live attempts that no worker served at the last look. */
  unserved: string[];
  firings: Record<string, Firing>;
  /** Oldest first. */
  inquiries: Inquiry[];
  /** Writers' open issues that name the target as their parent in text only. */
  strays: number[];
  audits: { ending: string; outcome: AuditOutcome }[];
  /** What is on GitHub, by the key of each surface. */
  shown: Record<string, Shown>;
}

export type Run = { status: "new" } | Running | { status: "stopped"; problem: Problem } | { status: "merged" };

export interface Running {
  status: "running";
  operator: Person;
  /** When a writer last asked for it, and so approved the text as it stood. */
  askedAt: number;
  startedAt: number;
  attemptsMade: number;
  /** A request started it on an issue with no assignee. */
  unassigned: boolean;
  /** A request started it from a plan, with no label or no assignee. */
  planned: boolean;
}

/** Someone's asking for a run: a writer's `/factory run`, or the admin's `factory run` for one issue or for a batch. */
export type Request =
  { via: "comment"; askedAt: number; comment: number; by: Person } | { via: "admin" | "batch"; askedAt: number };

/** The newest issue events that are accounted for. Several can share a second, so their ids are kept. */
export interface Watermark {
  at: number;
  ids: string[];
}

export type Reaction = "eyes" | "confused";

/** A command, by its comment's id, and what it is answered with. */
interface Received {
  id: number;
  on: number;
  reaction: Reaction | undefined;
  reply: Reply | undefined;
}

export interface Steer {
  /** Its comment's id. */
  id: number;
  author: string;
  text: string;
  /** The sub-issue that it was written on, if it was. */
  issue: number | undefined;
}

export interface Branch {
  head: string | undefined;
  /** The done set: the commit that holds each issue's footer. */
  done: Record<number, string>;
  /** The attempts that its commits name. */
  landed: string[];
  /** The newest commit that it shares with the base. */
  fork: string | undefined;
  /** The head of the base, if git cannot merge the two. */
  conflictsWith?: string;
}

export interface Issue {
  /** Undefined once it is no longer under the target. */
  outline: Outline | undefined;
  /** As a writer approved it. */
  text: IssueText | undefined;
  dispute: Dispute | undefined;
  /** Writers' comments. */
  comments: Comment[];
  lastCommentId: number;
}

/** Newer text that a non-writer left. */
export interface Dispute {
  fingerprint: string;
  /** When Factory saw it, and the newest comment that it saw with it. */
  at: number;
  lastComment: number;
  /** Whether a writer has asked for a run since. */
  answered: boolean;
}

/** An issue's place in the graph. */
export interface Outline {
  /** Undefined for the target. */
  parent: number | undefined;
  state: IssueState;
  author: string | undefined;
  byWriter: boolean;
  assignees: string[];
  /** What its `agent:<name>` labels ask for. */
  agents: string[];
  forAgent: boolean;
  forHuman: boolean;
  linked: Ref[];
  elsewhere: Ref[];
}

export interface IssueText {
  title: string;
  body: string;
  blockers: Declared;
}

/** Work that no issue asks for. */
export interface FollowUp {
  kind: "finish" | "merge" | "hook" | "review" | "ci" | "evidence";
  /** The subject of its commit. */
  title: string;
  /** What the agent is asked to do: a file in `prompts/`. */
  brief: Wording;
  /** The commit of the base that becomes the second parent of its own. */
  merges?: string;
  /** The name of the base that it is from. */
  mergesBranch?: string;
  answers?: Answers;
  probe?: Probe;
}

export interface Task {
  /** An issue's task has the issue's number. */
  id: string;
  /** For a follow-up, the target, or the issue that its inquiry is about. */
  issue: number;
  followUp: FollowUp | undefined;
  addedAt: number;
  /** The assignee who said that it may run. */
  claimedBy: string | undefined;
  /** Why its last candidate came back. */
  feedback: Problem | undefined;
  /** Whether it has had its one corrective pass since a writer last asked. */
  realigned: boolean;
  phase: "pending" | "attempting" | "landing" | "done";
  /** Its latest attempt: the live one, the one whose candidate lands, or the one that the next builds on. */
  attempt: string | undefined;
  /** Attempts since a writer last asked. */
  passes: number;
  /** How often it conflicted with another task that landed first. That costs no pass. */
  overtaken: number;
  /** While it has one, the task waits for a writer. */
  problem: Problem | undefined;
  /** The last comment on its issue when it stopped. One that follows is an answer. */
  heldAfter: number;
  /** The limit whose reset it waits for. */
  parked: Problem | undefined;
  /** How often it was parked since a writer last asked. */
  parks: number;
}

export interface Attempt {
  id: string;
  task: string;
  agent: string;
  /** That of its latest conversation. */
  model?: string;
  /** Which workers can run it. */
  route: string;
  queuedAt: number;
  /** How many attempts had landed when it was queued. */
  landedBefore: number;
  /** Whether it has waited long enough for a computer to say so. */
  delayed: boolean;
  /** When it got its place among the computers, or 0. */
  admittedAt: number;
  /** When its usage was last recorded. */
  measuredAt: number;
  /** The steers that were in its prompt, or that it has been given since. */
  heard: number[];
  /** The attempt whose work it starts with. */
  after: string | undefined;
  /** The commit that it started from. Undefined while it is queued. */
  base: string | undefined;
  /** How often it was started since a writer last asked, planned restarts aside. A second follows only a fault. */
  starts: number;
  /** Set when it is no longer wanted while it is live. It stays live until its worker has kept the unfinished diff. */
  cancelled: boolean;
  ending: Ending | undefined;
  change: Change | undefined;
  usage: Usage;
  endedAt: number | undefined;
  /** The hosts that its computer was not allowed to reach. */
  refusedHosts: string[];
  /** Set if its computer was kept for inspection. */
  keptUntil: number | undefined;
  /** Whether a push of its candidate has begun. */
  pushing: boolean;
}

export type Ending =
  | { kind: "finished"; result: DeliveryResult }
  | { kind: "reported"; report: Report }
  | { kind: "failed"; problem: Problem }
  | { kind: "aborted" };

/** What an attempt leaves behind, however it ended. */
export type Remains = Pick<Attempt, "change" | "usage" | "refusedHosts" | "keptUntil">;

/** A candidate that is in the artifact store. */
export interface Change {
  base: string;
  tree: string;
  /** How many paths it touches. */
  paths: number;
}

export interface Shown {
  /** GitHub's id for it, once it exists. */
  id: number | undefined;
  /** The fingerprint of the content that was last written, or refused. */
  fingerprint: string | undefined;
  gist: string | undefined;
  /** When it was last written. */
  at: number;
  /** Whether a create was begun whose outcome is not known. */
  unsure: boolean;
  /** Why GitHub refused the last write. */
  problem: Problem | undefined;
  /** How often in a row its write has run out of retries, and until when the content that last did so waits. */
  setback: { rounds: number; fingerprint: string; until: number } | undefined;
}
