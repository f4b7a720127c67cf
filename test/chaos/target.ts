import { stringify } from "yaml";
import type { Issue, Repository } from "../../playground/github/state/records.ts";
import type { Numbered, Person } from "../../playground/person.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { markerOf } from "../../src/github/markers.ts";
import { type Cell, type Dice, type Effect, type Fault, inComputer } from "./matrix.ts";
import { smallGraph, Task } from "./task.ts";

// Both write, so a full disk fails them. The preload knows each by its log.
const setup = "echo Ready > setup.log";
const check = "cat done-*.txt > check.log";
/** A later check, which outlasts a full disk. So nothing else fails, and Factory has to judge the first. */
const slowCheck = "until echo Room > room.log; do sleep 0.5; done";

const hooks = `
hooks:
  pull-request:ready:
    - comment: Over to {{ operator }}
    - command: [gh, pr, edit, --add-label, hooked]
`;

/** An effect that comes several times in a run is hit at one of these. */
const occasions: Partial<Record<Effect, string[]>> = {
  "webhook intake": ["issues.labeled", "issue_comment.created"],
  "comment create": ["status", "reply"],
  "computer create": ["attempt", "check"],
  "computer release": ["attempt", "check"],
  setup: ["attempt", "check"],
  "model request": ["first", "last"],
  "artifact save": ["ending.json", "candidate.patch", "outcome.json"],
  "receipt append": [
    "run.started",
    "command.received",
    "attempt.started",
    "attempt.finished",
    "commit.checked",
    "push.intended",
    "pull_request.opened",
    "action.finished",
  ],
};

/** What follows a `/factory abort`, and so can be hit on a target that is told to stop. */
const ofAbort: Partial<Record<Effect, string>> = {
  "webhook intake": "issue_comment.created",
  reaction: "",
  "comment edit": "",
  "computer release": "attempt",
};

/** What a graph does again once its first tasks have landed. */
const recurring: Effect[] = [...inComputer, "push", "check run", "PR edit"];

/** One issue, with one fault waiting at one of its effects. It has a repository to itself, so its requests name it. */
export class Target implements Cell {
  readonly fault: Fault;
  readonly effect: Effect;
  readonly name: string;
  readonly occasion: string;
  /** For the faults that may come on either side of an effect. */
  readonly side: "before" | "after";
  readonly aborts: boolean;
  readonly isGraph: boolean;
  readonly tasks: Task[];
  /** Its fault waits until something has landed. */
  readonly late: boolean;
  repository!: Repository;
  armed = false;
  fired = false;
  landed = false;
  /** The comments that must be acted on. */
  commands: number[] = [];
  /** What was seen to go wrong along the way. */
  readonly breaches = new Set<string>();
  #person!: Person;
  #aborted = false;
  #pushed = false;

  constructor({ fault, effect }: Cell, number: number, dice: Dice, graphPercent: number) {
    this.fault = fault;
    this.effect = effect;
    this.name = `chaos-${number}`;
    this.side = dice.pick(["before", "after"]);
    // An empty Redis has no run left to abort.
    this.aborts = effect in ofAbort && fault !== "redis-empty" && dice.pick([true, false, false]);
    this.occasion = (this.aborts ? ofAbort[effect] : dice.pick(occasions[effect] ?? [""])) ?? "";
    // Before that, the computer holds the only copy of a finished attempt, and nothing could save it.
    if (fault === "vanish" && effect === "artifact save") this.occasion = "outcome.json";
    this.isGraph = dice.chance(graphPercent);
    this.tasks = this.isGraph ? smallGraph() : [new Task(1)];
    this.late = this.isGraph && !this.aborts && recurring.includes(effect) && dice.chance(50);
  }

  toString() {
    const occasion = this.occasion && ` (${this.occasion})`;
    const traits = [this.isGraph && "a graph", this.late && "after its first push", this.aborts && "told to abort"];
    return [this.name, `${this.fault} at ${this.effect}${occasion}`, ...traits.filter(Boolean)].join(", ");
  }

  async prepare({ github, maintainer }: Scenery) {
    const onDisk = this.fault === "full-disk";
    const recipe = {
      setup: onDisk || this.effect === "setup" ? [setup] : [],
      checks: onDisk ? [check, slowCheck] : [check],
    };
    const settings = stringify(recipe) + hooks;
    const made = await github.createRepository(this.name, { files: { ".github/factory.yml": settings } });
    this.repository = made.repository;
    this.#person = maintainer.in(made.repo);
  }

  async start() {
    this.armed = !this.aborts;
    const issue = await this.#person.opens({ title: this.name, assignees: [this.#person.login] });
    if (this.isGraph) await this.#openSubIssues(issue);
    await this.#person.labels(issue);
    await this.say("/factory status");
  }

  /** Whether this is the passage that its fault waits for. */
  awaits(effect: Effect | undefined, detail: string) {
    return this.armed && effect === this.effect && detail.includes(this.occasion) && (this.landed || !this.late);
  }

  isNamedIn(prompt: string) {
    return new RegExp(`${this.name}\\b`).test(prompt);
  }

  taskOfPrompt(prompt: string) {
    return this.tasks.find(({ issue }) => prompt.includes(`# The task: issue #${issue},`));
  }

  /** Of an attempt's computer or artifact. A check's has none. */
  taskOfPath(path: string) {
    return this.tasks.find(({ attempts }) => [...attempts].some((attempt) => path.includes(attempt)));
  }

  async abort() {
    if (this.#aborted) return;
    this.#aborted = true;
    this.armed = true;
    await this.say("/factory abort");
  }

  /** A pull request is edited only if something changes after it was opened. */
  async pushToBranch() {
    if (this.#pushed) return;
    this.#pushed = true;
    await this.#person.pushes("factory/issue-1", "Add more", "more.txt", "More\n");
  }

  async say(command: string) {
    this.commands.push((await this.#person.comments(this.issue, command)).id);
  }

  get issue() {
    return this.repository.issues[0] as Issue;
  }

  get id() {
    return `${this.repository.id}-1`;
  }

  /** Of Factory's comments, on its issues and its pull request. */
  comments() {
    const all = this.repository.issues.flatMap(({ comments }) => comments);
    return all.filter(({ author }) => author.type === "Bot").map(({ body }) => ({ marker: markerOf(body), body }));
  }

  async #openSubIssues(parent: Numbered) {
    for (const { issue, blockers } of this.tasks) {
      const body = `Blocked by: ${blockers.map((one) => `#${one.issue}`).join(", ") || "None"}`;
      await this.#person.opensUnder(parent, { title: `Part ${issue}`, body });
    }
  }
}
