import type { Issue, Repository } from "../../playground/github/state/records.ts";
import type { Person } from "../../playground/person.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { markerOf } from "../../src/github/markers.ts";
import type { Cell, Dice, Effect, Fault } from "./matrix.ts";

const settings = `
checks: [test -s done.txt]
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

/** One issue, with one fault waiting at one of its effects. It has a repository to itself, so its requests name it. */
export class Target implements Cell {
  readonly fault: Fault;
  readonly effect: Effect;
  readonly name: string;
  readonly occasion: string;
  /** For the faults that may come on either side of an effect. */
  readonly side: "before" | "after";
  readonly aborts: boolean;
  repository!: Repository;
  armed = false;
  fired = false;
  /** The comments that must be acted on. */
  commands: number[] = [];
  /** What was seen to go wrong along the way. */
  readonly breaches = new Set<string>();
  /** When the model's last answer set out for the agent, and whether the worker has shown that it arrived. */
  answer: { at: number; arrived: boolean } | undefined;
  #person!: Person;
  #aborted = false;
  #pushed = false;

  constructor({ fault, effect }: Cell, number: number, dice: Dice) {
    this.fault = fault;
    this.effect = effect;
    this.name = `chaos-${number}`;
    this.side = dice.pick(["before", "after"]);
    // An empty Redis has no run left to abort.
    this.aborts = effect in ofAbort && fault !== "redis-empty" && dice.pick([true, false, false]);
    this.occasion = (this.aborts ? ofAbort[effect] : dice.pick(occasions[effect] ?? [""])) ?? "";
    // Before that, the computer holds the only copy of a finished attempt, and nothing could save it.
    if (fault === "vanish" && effect === "artifact save") this.occasion = "outcome.json";
  }

  toString() {
    const occasion = this.occasion && ` (${this.occasion})`;
    return `${this.name}, ${this.fault} at ${this.effect}${occasion}${this.aborts ? ", told to abort" : ""}`;
  }

  async prepare({ github, maintainer }: Scenery) {
    const made = await github.createRepository(this.name, { files: { ".github/factory.yml": settings } });
    this.repository = made.repository;
    this.#person = maintainer.in(made.repo);
  }

  async start() {
    this.armed = !this.aborts;
    await this.#person.labels(await this.#person.opens({ title: this.name, assignees: [this.#person.login] }));
    await this.say("/factory status");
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

  /** Of Factory's comments, on the issue and its pull request. */
  comments() {
    const all = this.repository.issues.flatMap(({ comments }) => comments);
    return all.filter(({ author }) => author.type === "Bot").map(({ body }) => ({ marker: markerOf(body), body }));
  }
}
