import { buildPacket } from "../../src/agents/packet.ts";
import { candidates } from "../../src/core/landing.ts";
import { attemptOf, liveAttempts, taskOf, tasksOf } from "../../src/core/lookup.ts";
import type { CommandResult } from "../../src/core/proof.ts";
import { Settings } from "../../src/core/settings.ts";
import type { SubIssueSeen } from "../../src/core/snapshot.ts";
import { troubles } from "../../src/core/stage.ts";
import { standingOf } from "../../src/core/standing.ts";
import { view } from "../../src/core/view.ts";
import { render } from "../../src/text/render.ts";
import { anIssue, type Deed, delegate, repositoryHas } from "./snapshots.ts";
import { finished, Story } from "./story.ts";

export const free = { blockers: [] };
export const human = { labels: ["ready-for-human"] };

export function after(...issues: number[]) {
  return { blockers: issues.map((issue) => `#${issue}`) };
}

/** A writer attaches this sub-issue to issue 7, or changes it. */
export function sub(number: number, fields: Partial<SubIssueSeen> = {}): Deed {
  return (snapshot, at) => {
    const known = snapshot.subIssues.find((other) => other.number === number);
    const fresh = {
      ...anIssue().issue,
      number,
      title: `Title ${number}`,
      body: `Body ${number}`,
      labels: ["ready-for-agent"],
      parent: 7,
      attached: { at, byWriter: true },
    };
    const edited = known && "blockers" in fields && { body: `${known.body}.`, edits: [{ at, byWriter: true }] };
    const changed = { ...(known ?? fresh), ...edited, ...fields };
    const subIssues = known
      ? snapshot.subIssues.map((other) => (other === known ? changed : other))
      : [...snapshot.subIssues, changed];
    return { ...snapshot, subIssues };
  };
}

export function detach(number: number): Deed {
  return (snapshot) => ({ ...snapshot, subIssues: snapshot.subIssues.filter((other) => other.number !== number) });
}

export function settingsAre(settings: object): Deed {
  return repositoryHas({ settings: { settings: Settings.parse(settings) } });
}

/** The story of a target with sub-issues. */
export class Family extends Story {
  /** The tasks that have a live attempt. */
  get working() {
    return liveAttempts(this.target).map(({ task }) => task);
  }

  /** Each task's standing in a few words, such as `waiting #10` or `held blockers_cycle`. */
  get standings() {
    const entries = tasksOf(this.target).map((task) => {
      const standing = standingOf(this.target, task);
      if (standing.is === "waiting") return [task.id, ["waiting", ...standing.on].join(" ")];
      return [task.id, standing.is === "held" ? `held ${standing.problem.code}` : standing.is];
    });
    return Object.fromEntries(entries);
  }

  get troubles() {
    return troubles(this.target).map(({ at, problem }) => `#${at} ${problem.code}`);
  }

  attemptAt(task: number | string) {
    return taskOf(this.target, `${task}`).attempt ?? "none";
  }

  answers(task: number | string, ending = finished("approved"), paths = 1) {
    return this.ends(ending, paths, this.attemptAt(task));
  }

  /** Factory checks and pushes the candidates that wait. */
  lands(status: CommandResult["status"] = "passed") {
    const { branch, version, base } = this.target;
    const head = `head-${version}`;
    const waiting = candidates(this.target);
    const issues = waiting.filter(({ task }) => !taskOf(this.target, task).followUp).map(({ task }) => [task, head]);
    const merges = waiting.some(({ task }) => taskOf(this.target, task).followUp?.merges);
    return this.checks(head, status)
      .intendsPush(undefined, head)
      .branchIs({
        head,
        done: { ...branch.done, ...Object.fromEntries(issues) },
        landed: [...branch.landed, ...waiting.map(({ id }) => id)],
        fork: merges ? base?.head : (branch.fork ?? "base"),
      });
  }

  delivers(...tasks: (number | string)[]) {
    for (const task of tasks) this.answers(task).lands();
    return this;
  }

  /** A person pushes the commit `by-hand`, with this issue's footer. */
  personPushes(issue: number) {
    const { branch } = this.target;
    return this.branchIs({ ...branch, head: "by-hand", done: { ...branch.done, [issue]: "by-hand" } });
  }

  /** A writer says `/factory run`. */
  asks(author = "maintainer") {
    this.now += 1000;
    return this.hears("run", { author }).sees();
  }

  surface(key: string) {
    return view(this.target).find((surface) => surface.key === key);
  }

  /** What people read in a comment or in the pull request's body. */
  reads(key: string) {
    const surface = this.surface(key);
    return surface && "body" in surface ? render(surface.body) : undefined;
  }

  prompt(task: number | string) {
    return buildPacket(this.target, attemptOf(this.target, this.attemptAt(task)), "clean").prompt;
  }
}

export function family(...deeds: Deed[]) {
  return new Family().unseen(...deeds).sees(...delegate);
}
