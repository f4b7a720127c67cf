import type { IssueState } from "../../src/core/blockers.ts";
import type { CommandName } from "../../src/core/command.ts";
import type { Review } from "../../src/core/feedback.ts";
import { labels } from "../../src/core/labels.ts";
import type {
  AnyIssueSeen,
  IssueEvent,
  PullRequestSeen,
  SettingsSeen,
  Snapshot,
  SubIssueSeen,
} from "../../src/core/snapshot.ts";
import type { Wording } from "../../src/core/surface.ts";
import { anIssue, type maintainer } from "../core/snapshots.ts";
import { Git } from "./git.ts";

export type Someone = typeof maintainer;

const blank = anIssue();
export const { place, bot } = blank;

/** A blocker that is not under the target. */
export const farBlocker = "#99";

/** Its lists are replaced and never changed, so a snapshot can share them. */
export type Issue = Omit<AnyIssueSeen, "comments"> & Partial<Pick<SubIssueSeen, "parent" | "attached">>;

interface Comment {
  id: number;
  on: number;
  at: number;
  /** Undefined for Factory. */
  by?: Someone;
  text: string;
  command?: CommandName;
  marker?: string;
  wording?: Wording;
}

interface PullRequest extends PullRequestSeen {
  draft: boolean;
}

/** What is true on GitHub, whatever Factory believes. */
export class GitHub {
  now = 1_000_000;
  readonly git = new Git();
  readonly target: Issue = { ...blank.issue };
  readonly issues: Issue[] = [this.target];
  events: IssueEvent[] = [];
  comments: Comment[] = [];
  readonly reactions = new Set<number>();
  /** Newest first. */
  readonly pulls: PullRequest[] = [];
  readonly checkRuns: { id: number; head: string; conclusion: string }[] = [];
  reviews: Review[] = [];
  /** The commits on which the repository's own CI has failed. */
  readonly redCi = new Set<string>();
  ciAlwaysFails = false;
  farBlockerIs: IssueState = "open";
  settings: SettingsSeen = blank.settings;
  #lastId = 100;

  /** GitHub's times are whole seconds. */
  get second() {
    return this.now - (this.now % 1000);
  }

  get openPull() {
    return this.pulls.find(({ state }) => state === "open");
  }

  get isMerged() {
    return this.pulls.some(({ state }) => state === "merged");
  }

  nextId() {
    return ++this.#lastId;
  }

  /** The issues under this one, each after its parent. */
  under({ number }: Issue): Issue[] {
    return this.issues.filter(({ parent }) => parent === number).flatMap((child) => [child, ...this.under(child)]);
  }

  /** The open issues in which the work is done. */
  leaves(issue = this.target): Issue[] {
    const children = this.issues.filter(({ parent }) => parent === issue.number);
    if (children.length === 0) return [issue];
    return children.filter(({ state }) => state === "open").flatMap((child) => this.leaves(child));
  }

  comment(fields: Omit<Comment, "id" | "at">) {
    const comment = { ...fields, id: this.nextId(), at: this.second };
    this.comments.push(comment);
    return comment;
  }

  snapshot(): Snapshot {
    const { target, git, events, reviews } = this;
    const head = git.head?.sha;
    const red = head && (this.ciAlwaysFails || this.redCi.has(head));
    const ci = { head: head ?? "", failures: red ? [{ name: "build", output: "It failed", onBase: false }] : [] };
    return {
      ...blank,
      base: { branch: "main", head: git.base.sha },
      head,
      settings: this.settings,
      issue: { ...this.#seen(target), hasParent: false, events },
      subIssues: this.under(target).map((issue) => this.#seen(issue) as SubIssueSeen),
      blockers: { [farBlocker]: this.farBlockerIs },
      pullRequests: this.pulls.map(({ draft: _, ...seen }) => seen),
      feedback: this.openPull && { reviews, ci },
    };
  }

  /** An outsider's words are passed on, which the real reader does not do, so that the core must refuse them itself. */
  #seen(issue: Issue): AnyIssueSeen {
    const comments = this.comments
      .filter(({ on }) => on === issue.number)
      .map(({ id, by, text, command, marker }) => {
        return { id, author: (by ?? bot).login, body: command ? "" : text, byWriter: by?.writer ?? false, marker };
      });
    return { ...issue, comments };
  }
}

/** Whether the issue is in a state to have a run: open, labelled, and one writer's. */
export function isFit(issue: Pick<Issue, "state" | "labels" | "assignees">) {
  const [assignee, second] = issue.assignees;
  return issue.state === "open" && issue.labels.includes(labels.agent.name) && assignee?.writer === true && !second;
}
