import type { CommandName } from "../../src/core/command.ts";
import { labels } from "../../src/core/labels.ts";
import type { IssueEvent } from "../../src/core/snapshot.ts";
import { maintainer, outsider, teammate } from "../core/snapshots.ts";
import { deliveries } from "./git.ts";
import { farBlocker, type Issue, isFit, type Someone } from "./github.ts";
import type { World } from "./world.ts";

const [agent, human] = [labels.agent.name, labels.human.name];

/** What people do to issues. Each takes its details from the dice. */
export const onIssues = {
  label(world: World, by = anyone(world)) {
    const { target } = world.github;
    if (target.labels.length > 0) onIssues.unlabel(world);
    target.labels = [agent];
    trigger(world, by, "labelled", agent);
  },

  unlabel(world: World) {
    world.github.target.labels = [];
    mayStop(world, "label_removed");
  },

  assign(world: World, by = anyone(world), whom = world.dice.pick(maintainer, maintainer, teammate, anyone(world))) {
    const { target } = world.github;
    if (target.assignees.length > 0) mayStop(world, "operator_changed");
    const others = target.assignees.filter((other) => other !== whom && world.dice.oneIn(5));
    target.assignees = [...others, whom];
    trigger(world, by, "assigned", whom.login);
  },

  close(world: World) {
    const { target } = world.github;
    if (target.state === "open") {
      note(world, anyone(world), "closed", "");
      mayStop(world, "issue_closed");
    }
    target.state = target.state === "open" && world.dice.oneIn(2) ? "completed" : "open";
  },

  /** A writer puts right whatever keeps the issue from running. */
  delegate(world: World) {
    const { target } = world.github;
    target.state = "open";
    if (!isFit({ ...target, labels: [agent] })) {
      if (target.assignees.length > 0) mayStop(world, "operator_changed");
      target.assignees = [];
      onIssues.assign(world, maintainer, maintainer);
    }
    onIssues.label(world, maintainer);
  },

  edit(world: World) {
    const [issue, by] = [anyIssue(world), world.dice.pick(maintainer, outsider)];
    // What was there stays, as when a writer ticks a box.
    issue.body += ` ${words(world, by, issue.number)}`;
    issue.edits = [...issue.edits, { at: world.github.second, byWriter: by.writer }];
    if (issue.parent && world.dice.oneIn(3)) issue.blockers = blockers(world);
  },

  attach(world: World) {
    const { github, dice } = world;
    if (github.issues.length > 6) return;
    const [author, by] = [anyone(world), anyone(world)];
    const number = 9 + github.issues.length;
    github.issues.push({
      ...github.target,
      number,
      state: "open",
      author: author.login,
      byWriter: author.writer,
      body: words(world, author, number),
      edits: [],
      blockers: blockers(world),
      linked: dice.oneIn(10) ? [`#${10 + dice.below(github.issues.length)}`] : [],
      labels: [dice.oneIn(10) ? human : agent],
      assignees: dice.oneIn(10) ? [teammate] : [],
      parent: (dice.oneIn(5) ? anyIssue(world) : github.target).number,
      attached: { at: github.second, byWriter: by.writer },
    });
    if (by.writer) approve(world, number);
  },

  changeSubIssue(world: World) {
    const { github, dice } = world;
    const change = dice.pick<Partial<Issue>>(
      { parent: undefined },
      { parent: undefined },
      { state: dice.pick("completed", "not planned") },
      { state: "open", labels: [agent], assignees: [], linked: [] },
      { labels: dice.pick([human], [], [agent, human]) },
      { assignees: dice.pick([teammate], [teammate, maintainer]) },
    );
    Object.assign(dice.any(github.under(github.target)) ?? {}, change);
  },

  closeBlocker({ github, dice }: World) {
    github.farBlockerIs = dice.pick("completed", "completed", "not planned", "open");
  },

  comment(world: World) {
    const by = anyone(world);
    world.github.comment({ on: anyIssue(world).number, by, text: words(world, by) });
  },

  run: (world: World) => say(world, "run"),
  abort: (world: World) => say(world, "abort"),
  steer: (world: World) => say(world, "steer"),
  status: (world: World) => say(world, "status"),
};

/** What people do to the branch and the pull request. */
export const onCode = {
  push({ github, dice }: World) {
    const { git } = github;
    const issue = dice.oneIn(3) ? undefined : dice.any(github.leaves())?.number;
    const message = `By hand ${github.nextId()}${issue ? `\n\nRefs #${issue}` : ""}`;
    const fork = git.head?.fork ?? git.base;
    git.head = git.commit({ message, parent: git.head, fork, red: dice.oneIn(3), file: dice.below(8), issue });
  },

  revert({ github: { git }, dice }: World) {
    const reverts = dice.any(deliveries(git.head));
    if (!git.head || !reverts) return;
    const message = `Revert\n\nThis reverts commit ${reverts.sha}.`;
    git.head = git.commit({ message, parent: git.head, fork: git.head.fork, red: git.head.red, reverts });
  },

  /** Takes the last commit off, or deletes the branch if that was the only one. */
  reset(world: World) {
    const { git } = world.github;
    git.head = git.head?.parent;
    if (!git.head) onCode.closePull(world);
  },

  moveBase({ github, dice }: World) {
    github.git.moveBase({ red: dice.oneIn(5), clashes: dice.oneIn(2) });
  },

  closePull(world: World) {
    const pull = world.github.openPull;
    if (!pull) return;
    Object.assign(pull, { state: "closed", closedAt: world.github.second });
    world.github.reviews = [];
    mayStop(world, "pull_request_closed");
  },

  merge({ github: { openPull } }: World) {
    if (openPull && !openPull.draft) openPull.state = "merged";
  },

  review({ github }: World) {
    const review = { id: github.nextId(), author: teammate.login, at: github.second, body: "Rename it", remarks: [] };
    if (github.openPull) github.reviews = [...github.reviews, review];
  },

  failCi({ github }: World) {
    if (github.git.head) github.redCi.add(github.git.head.sha);
  },
};

function say(world: World, command: CommandName) {
  const { github, dice } = world;
  const by = anyone(world);
  const elsewhere = dice.oneIn(3) ? dice.any([anyIssue(world), github.openPull]) : undefined;
  const { id, on } = github.comment({ on: (elsewhere ?? github.target).number, by, command, text: words(world, by) });
  if (by.writer && command === "run") ask(world, on === github.target.number);
  if (by.writer && command === "abort") mayStop(world, "aborted");
  if (!dice.oneIn(5)) world.hintCommand(id);
}

function trigger(world: World, by: Someone, kind: IssueEvent["kind"], subject: string) {
  note(world, by, kind, subject);
  if (by.writer) ask(world, true);
  else mayStop(world, kind === "labelled" ? "label_removed" : "operator_changed");
}

function note({ github }: World, by: Someone, kind: IssueEvent["kind"], subject: string) {
  const event = { id: `event-${github.nextId()}`, kind, subject, at: github.second, byWriter: by.writer, actor: by };
  github.events = [...github.events, event];
}

/** To ask for a run is to approve the issues' text as it stands. */
function ask(world: World, onTarget: boolean) {
  const { github, diary } = world;
  diary.asks.push({ at: github.second, fit: onTarget && isFit(github.target) });
  for (const { number } of github.issues) approve(world, number);
}

function approve({ diary }: World, issue: number) {
  for (const text of diary.foreign.values()) if (text.issue === issue) text.approved = true;
}

function mayStop({ diary, github }: World, code: string) {
  diary.stops.push({ at: github.second, code });
}

function words({ diary, github }: World, by: Someone, issue?: number) {
  const word = `<${by.login} ${github.nextId()}>`;
  if (!by.writer) diary.foreign.set(word, { issue, approved: false });
  return word;
}

function blockers({ dice, github }: World) {
  const sibling = () => `#${10 + dice.below(github.issues.length)}`;
  if (dice.oneIn(12))
    return dice.pick<Issue["blockers"]>("unclear", [farBlocker], [farBlocker], [sibling(), sibling()]);
  const earlier = dice.any(github.under(github.target));
  return dice.pick<Issue["blockers"]>(undefined, [], [], earlier ? [`#${earlier.number}`] : []);
}

function anyone({ dice }: World): Someone {
  return dice.pick(maintainer, maintainer, teammate, outsider);
}

function anyIssue({ github, dice }: World) {
  return dice.pick(github.target, ...github.under(github.target));
}
