import type { Place } from "./address.ts";
import type { AuditOutcome } from "./audit-due.ts";
import type { BlockerState, Ref } from "./blockers.ts";
import type { Reply } from "./command.ts";
import type { Ci, Review } from "./feedback.ts";
import type { Occasion } from "./hooks/firing.ts";
import type { Decision } from "./inquiry/decision.ts";
import type { Asking, Subject } from "./inquiry/inquiry.ts";
import type { Report } from "./inquiry/report.ts";
import type { Problem } from "./problem.ts";
import type { Proof } from "./proof.ts";
import type { DeliveryResult } from "./result.ts";
import type { Settings } from "./settings.ts";
import type { Base, Comment, Person, PullRequest } from "./snapshot.ts";
import type { Branch, FollowUp, IssueText, Outline, Reaction, Remains, Request, Steer, Watermark } from "./state.ts";
import type { Usage } from "./usage.ts";

type AttemptEnd = Remains & { attempt: string };

/** What one question to the supervisor cost. */
type Call = { usage: Usage; model?: string };

/** Everything that can be recorded about a target. */
interface Facts {
  "target.located": { place: Place; bot: Person };
  "events.seen": { seen: Watermark };
  "run.started": { operator: Person; askedAt: number; unassigned?: boolean; planned?: boolean };
  "run.stopped": { problem: Problem };
  "run.blocked": { problem: Problem };
  "run.merged": { pullRequest: number };

  "command.received": { comment: number; on: number; reaction: Reaction | undefined };
  "command.answered": { comment: number; reply: Reply };
  "run.requested": { request: Request };
  "run.refused": { problem: Problem };
  "abort.requested": { comment: number; askedAt: number; by: string };
  "steer.received": { steer: Steer };
  "steer.delivered": { attempt: string; steer: number };

  "settings.read": { settings: Settings };
  "settings.refused": { problem: Problem };
  "issue.outlined": { issue: number; outline: Outline };
  "issue.detached": { issue: number };
  "issue.approved": { issue: number; text: IssueText };
  "issue.disputed": { issue: number; fingerprint: string; lastComment?: number };
  "comments.read": { issue: number; written: Comment[]; removed: number[]; lastId: number };
  "blockers.read": { blockers: Record<Ref, BlockerState> };
  "blocker.waived": { blocker: Ref };

  "task.added": { task: string; issue: number; followUp?: FollowUp };
  "task.claimed": { task: string; by: string };
  "task.returned": { task: string; problem: Problem };
  "task.held": { task: string; problem: Problem };
  "task.answered": { task: string };
  "task.parked": { task: string; problem: Problem };
  "task.resumed": { task: string };
  "task.completed": { task: string };
  "task.reopened": { task: string };
  "task.withdrawn": { task: string };
  "attempt.queued": { task: string; attempt: string; agent: string; route: string };
  "task.rerouted": { task: string };
  "routes.surveyed": { unserved: string[] };
  "attempt.delayed": { attempt: string };
  "attempt.admitted": { attempt: string };
  /** `resumed`: it goes on with its conversation. `planned`: its last worker was shut down in good order. */
  "attempt.started": {
    attempt: string;
    base: string;
    prompt: string;
    model?: string;
    resumed?: boolean;
    planned?: boolean;
  };
  "attempt.measured": { attempt: string; usage: Usage };
  "attempt.cancelled": { attempt: string };
  "attempt.finished": AttemptEnd & { result: DeliveryResult };
  "attempt.reported": AttemptEnd & { report: Report };
  "attempt.failed": AttemptEnd & { problem: Problem };
  "attempt.aborted": AttemptEnd;
  "connecting.started": { attempt: string; connections: string[] };
  "connecting.succeeded": { attempt: string };
  "connecting.failed": { attempt: string; problem: Problem };
  "candidate.accepted": { task: string };

  "base.moved": { base: Base };
  "branch.moved": { branch: Branch };
  "commit.checked": { proof: Proof };
  "check.rerequested": { commit: string };
  "tree.approved": { tree: string; by: string };
  "push.intended": { attempts: string[]; from: string | undefined; to: string };

  "inquiry.requested": { asking: Asking };
  "subject.read": { subject: Subject };
  "inquiry.opened": { commit: string };
  "decision.made": Call & { decision: Decision };
  "decision.refused": Call & { flaw: string };
  "decision.outdated": Call;
  "plan.adopted": { links: number[] };
  "plan.resumed": { inquiry: string };
  "plan.filed": Record<never, never>;
  "inquiry.ended": { problem: Problem | undefined };
  "strays.read": { strays: number[] };
  "audit.ended": { ending: string; outcome: AuditOutcome };

  "hook.fired": { occasion: Occasion };
  "action.intended": { firing: string; action: string };
  "action.finished": { firing: string; action: string; output: string };
  "action.failed": { firing: string; action: string; problem: Problem };
  "hook.ended": { firing: string };

  "pull_request.opened": { pullRequest: PullRequest };
  "pull_request.closed": { pullRequest: number };
  "reviews.read": { written: Review[]; removed: number[] };
  "ci.read": { ci: Ci | undefined };
  "write.intended": { key: string };
  "write.postponed": { key: string; fingerprint: string; until: number };
  "surface.found": { key: string; id: number };
  "surface.shown": { key: string; id: number | undefined; fingerprint: string; gist: string | undefined };
  "surface.refused": { key: string; fingerprint: string; problem: Problem };
}

export type FactType = keyof Facts;
export type Fact<T extends FactType = FactType> = { [K in T]: { type: K } & Facts[K] }[T];

/** A fact in its place in a target's stream. */
export type Receipt<T extends FactType = FactType> = Fact<T> & { seq: number; at: number };
