import { labels } from "../../src/core/labels.ts";
import { defaultSettings } from "../../src/core/settings.ts";
import type { CommentSeen, IssueEvent, IssueSeen, PullRequestSeen, Snapshot } from "../../src/core/snapshot.ts";

export const maintainer = { id: 1, login: "maintainer", writer: true };
export const teammate = { id: 2, login: "teammate", writer: true };
export const outsider = { id: 3, login: "outsider", writer: false };
type Someone = typeof maintainer;

/** Something that a person does on GitHub, at a time. */
export type Deed = (snapshot: Snapshot, at: number) => Snapshot;

/** Issue 7, open, and as yet nothing to Factory. */
export function anIssue(): Snapshot {
  return {
    place: {
      installationId: 1,
      repositoryId: 42,
      repositoryNodeId: "R_42",
      number: 7,
      repository: "acme/app",
      url: "https://github.example/acme/app",
    },
    bot: { id: 9, login: "factory[bot]" },
    archived: false,
    base: { branch: "main", head: "base" },
    head: undefined,
    settings: { settings: defaultSettings },
    pullRequests: [],
    subIssues: [],
    blockers: {},
    issue: {
      number: 7,
      state: "open",
      author: "maintainer",
      byWriter: true,
      blockers: undefined,
      linked: [],
      elsewhere: [],
      hasParent: false,
      title: "Add a greeting",
      body: "Say hello.",
      edits: [],
      labels: [],
      assignees: [],
      events: [],
      comments: [],
      allComments: true,
    },
  };
}

export function repositoryHas(fields: Partial<Snapshot>): Deed {
  return (snapshot) => ({ ...snapshot, ...fields });
}

export function issueHas(fields: Partial<IssueSeen>): Deed {
  return onIssue(() => fields);
}

export function label(by = maintainer, name: string = labels.agent.name): Deed {
  return onIssue((issue, at) => ({
    labels: [...issue.labels, name],
    events: withEvent(issue, { kind: "labelled", subject: name, at, byWriter: by.writer }),
  }));
}

export function assign(whom = maintainer, by = maintainer): Deed {
  return onIssue((issue, at) => ({
    assignees: [...issue.assignees, whom],
    events: withEvent(issue, { kind: "assigned", subject: whom.login, at, byWriter: by.writer }),
  }));
}

export function unassign(whom: Someone): Deed {
  return onIssue(({ assignees }) => ({ assignees: assignees.filter(({ id }) => id !== whom.id) }));
}

export function edit(by: Someone, text: { title: string } | { body: string }): Deed {
  return onIssue(({ edits }, at) => ({ ...text, edits: [...edits, { at, byWriter: by.writer }] }));
}

/** Writes the comment with this id, or edits it. */
export function comment(id: number, by: Someone, body: string, fields: Partial<CommentSeen> = {}): Deed {
  const written = { id, author: by.login, body, byWriter: by.writer, marker: undefined, ...fields };
  return onIssue(({ comments }) => ({
    comments: [...comments.filter((other) => other.id !== id), written].sort((a, b) => a.id - b.id),
  }));
}

export function pullRequestIs(state: PullRequestSeen["state"], number = 8): Deed {
  return (snapshot, at) => ({
    ...snapshot,
    pullRequests: [{ number, nodeId: `PR_${number}`, state, closedAt: state === "open" ? undefined : at }],
  });
}

export const close = issueHas({ state: "completed" });
export const reopen = issueHas({ state: "open" });
export const closeAndReopen = onIssue((issue, at) => ({
  events: withEvent(issue, { kind: "closed", subject: "", at, byWriter: true }),
}));
export const unlabel = issueHas({ labels: [] });
export const delegate = [label(), assign()];
export const askAgain = [unlabel, label()];

function onIssue(change: (issue: IssueSeen, at: number) => Partial<IssueSeen>): Deed {
  return (snapshot, at) => ({ ...snapshot, issue: { ...snapshot.issue, ...change(snapshot.issue, at) } });
}

function withEvent({ events }: IssueSeen, event: Omit<IssueEvent, "id">): IssueEvent[] {
  return [...events, { id: `event-${events.length + 1}`, ...event }];
}
