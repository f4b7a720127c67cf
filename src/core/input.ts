import type { Place } from "./address.ts";
import type { CommandSeen } from "./command.ts";
import type { TargetJob } from "./job.ts";
import type { Problem } from "./problem.ts";
import type { Proof } from "./proof.ts";
import type { Fact } from "./receipt.ts";
import type { Person, PullRequest, Snapshot } from "./snapshot.ts";
import type { Branch, Ending, Remains } from "./state.ts";
import type { Usage } from "./usage.ts";

/** Everything that can be put to `decide`. Where there is a `since`, it is the target's version when the read began. */
interface Inputs {
  /** `branch` is what git says, and is read only when the snapshot's head is news. */
  snapshot: { snapshot: Snapshot; branch: Branch | undefined; since: number; watchingSince: number };
  /** The issue was deleted or transferred, or the App lost sight of it. */
  "issue.lose": Record<never, never>;
  command: { place: Place; bot: Person; seen: CommandSeen };
  /** The admin's `factory run`. */
  "run.request": { place: Place; bot: Person; via: "admin" | "batch" };
  /** The admin's `factory steer` and `factory abort`. */
  "admin.steer": { text: string; issue?: number };
  "admin.abort": Record<never, never>;
  "steer.deliver": { attempt: string; steer: number };
  "attempt.admit": { attempt: string };
  "attempt.measure": { attempt: string; usage: Usage };
  "attempt.start": Omit<Fact<"attempt.started">, "type">;
  "attempt.end": { attempt: string; ending: Ending } & Remains;
  "connecting.start": { attempt: string; connections: string[] };
  "connecting.end": { attempt: string; problem?: Problem };
  /** `text` is the model's own, and not yet checked. The rest is from the `Supervision` that it answers. */
  "supervisor.answer": { inquiry: string; ask: number; basis: string; text: string; usage: Usage; model?: string };
  /** `head` is the target's version when its receipts were read. */
  "audit.finish": { head: number };
  "branch.read": { branch: Branch; since: number };
  /** `base` is the branch whose checks were run. */
  "commit.check": { proof: Proof; base: string };
  /** A writer pressed Re-run. */
  "check.rerequest": { commit: string };
  "push.intend": { attempts: string[]; from: string | undefined; to: string; base: string };
  "candidate.refuse": { attempt: string; problem: Problem };
  "action.intend": { firing: string; action: string };
  "action.finish": { firing: string; action: string };
  "write.intend": { key: string };
  "write.done": { key: string; fingerprint: string; gist?: string; id?: number; pullRequest?: PullRequest };
  "write.refuse": { key: string; fingerprint: string; problem: Problem };
  /** A job met a fault, or ran out of retries. */
  "job.fail": { job: TargetJob; problem: Problem };
  /** Only time has passed. Whatever is due is enqueued again. `served` is every route that has a worker. */
  tick: { served?: string[] };
}

export type InputType = keyof Inputs;
export type Input<T extends InputType = InputType> = { [K in T]: { type: K } & Inputs[K] }[T];

export type Refusal = "unknown_target" | "stale" | "behind" | "repeated" | "superseded" | "stopped" | "idle";
