import type { CommandName, CommandSeen } from "../../src/core/command.ts";
import { decide } from "../../src/core/decide.ts";
import { due } from "../../src/core/due.ts";
import { fingerprint } from "../../src/core/fingerprint.ts";
import type { Input, Refusal } from "../../src/core/input.ts";
import { candidates } from "../../src/core/landing.ts";
import { liveAttempts, taskOf } from "../../src/core/lookup.ts";
import type { CommandResult } from "../../src/core/proof.ts";
import type { Receipt } from "../../src/core/receipt.ts";
import type { DeliveryResult } from "../../src/core/result.ts";
import type { Branch, Ending, Target } from "../../src/core/state.ts";
import { noUsage } from "../../src/core/usage.ts";
import { outdated } from "../../src/core/view.ts";
import { anIssue, type Deed, delegate } from "./snapshots.ts";

export function finished(outcome: DeliveryResult["outcome"], fields: Partial<DeliveryResult> = {}): Ending {
  const result: DeliveryResult = {
    outcome,
    summary: "Added a greeting",
    handoff: "",
    completion: { changed: [], proof: ["Ran it"], remaining: [] },
    alignment: { verdict: "aligned", rationale: "" },
    ...fields,
  };
  return { kind: "finished", result };
}

export function leaving(...remaining: string[]): Partial<DeliveryResult> {
  return { completion: { changed: [], proof: ["Ran it"], remaining } };
}

/** One target's life, told to `decide`. It plays the jobs' parts, and has no I/O. */
export class Story {
  github = anIssue();
  now = 100_000;
  watchingSince = 50_000;
  state: Target | undefined;
  receipts: Receipt[] = [];
  /** Why the last input was refused, if it was. */
  refusal: Refusal | undefined;

  get target(): Target {
    if (!this.state) throw new Error("No run has started");
    return this.state;
  }

  get task() {
    return taskOf(this.target, "7");
  }

  get live() {
    return liveAttempts(this.target).map(({ id }) => id);
  }

  get due() {
    return due(this.target, this.now).map(({ kind }) => kind);
  }

  /** The id of the task's latest attempt. */
  get attempt() {
    return this.task.attempt ?? "none";
  }

  count(type: Receipt["type"]) {
    return this.receipts.filter((receipt) => receipt.type === type).length;
  }

  put(input: Input) {
    const decision = decide(this.state, input, this.now);
    this.refusal = "refusal" in decision ? decision.refusal : undefined;
    if ("refusal" in decision) return this;
    this.state = decision.target;
    this.receipts.push(...decision.receipts);
    return this;
  }

  /** A reading of GitHub as it is now, which a test may hold back and put later. */
  reading(branch?: Branch): Input<"snapshot"> {
    const { github: snapshot, watchingSince } = this;
    return { type: "snapshot", snapshot, branch, since: this.state?.version ?? 0, watchingSince };
  }

  /** People act within the present second, and Factory does not look. */
  unseen(...deeds: Deed[]) {
    for (const deed of deeds) this.github = deed(this.github, this.now);
    return this;
  }

  /** People act a second later, and Factory looks once. */
  sees(...deeds: Deed[]) {
    this.now += 1000;
    return this.put(this.unseen(...deeds).reading());
  }

  admits() {
    return this.put({ type: "attempt.admit", attempt: this.attempt });
  }

  starts() {
    return this.put({ type: "attempt.start", attempt: this.attempt, base: "base", prompt: "deliver-v1" });
  }

  /** A writer comments now, and Factory reads the comment. */
  hears(name: CommandName, fields: Partial<CommandSeen> = {}) {
    const { place, bot } = this.github;
    const command = { name, text: "Use tabs" };
    const seen = {
      id: this.now,
      on: 7,
      where: "target",
      author: "maintainer",
      authorId: 1,
      byWriter: true,
      at: this.now,
      command,
    } as const;
    this.put({ type: "command", place, bot, seen: { ...seen, ...fields } });
    this.now += 1000;
    return this;
  }

  waits(ms: number) {
    this.now += ms;
    return this.put({ type: "tick" });
  }

  ends(ending: Ending, paths = 1, attempt = this.attempt) {
    const change = { base: "base", tree: `tree-of-${attempt}`, paths };
    return this.put({
      type: "attempt.end",
      attempt,
      ending,
      change,
      usage: noUsage,
      refusedHosts: [],
      keptUntil: undefined,
    });
  }

  intendsPush(attempts = candidates(this.target).map(({ id }) => id), to = "landed", base = this.target.base.branch) {
    return this.put({ type: "push.intend", attempts, from: this.target.branch.head, to, base });
  }

  branchIs(fields: Partial<Branch>) {
    const branch = { head: undefined, done: {}, landed: [], fork: "base", ...fields };
    return this.put({ type: "branch.read", branch, since: this.target.version });
  }

  /** Factory runs one check on the commit, or none. */
  checks(commit: string, status?: CommandResult["status"], base = this.target.base.branch) {
    const results = status
      ? [{ role: "check", command: "npm test", status, seconds: 1, tail: "1 test ran" } as const]
      : [];
    const proof = { commit, results, tampering: { deletedTests: [], changedRunners: [] }, refusedHosts: [] };
    return this.put({ type: "commit.check", proof, base });
  }

  /** Writes whatever is outdated, and gives the keys in the order of their writing. */
  mirror(): string[] {
    const [surface] = outdated(this.target, this.now);
    if (!surface) return [];
    const { key } = surface;
    const pullRequest = surface.kind === "pull-request" ? { number: 8, nodeId: "PR_8" } : undefined;
    this.put({ type: "write.intend", key });
    this.put({ type: "write.done", key, fingerprint: fingerprint(surface), gist: surface.gist, id: 8, pullRequest });
    return [key, ...this.mirror()];
  }
}

export function queued() {
  return new Story().sees(...delegate);
}

export function running() {
  return queued().admits();
}

export function landing() {
  return running().ends(finished("approved"));
}

export function landed() {
  const story = landing().checks("landed").intendsPush();
  return story.branchIs({ head: "landed", done: { 7: "landed" }, landed: [story.attempt] });
}

export function delivered() {
  const story = landed();
  story.mirror();
  return story;
}
