import { fingerprint } from "../fingerprint.ts";
import { openInquiry } from "../inquiry/inquiry.ts";
import type { Fact } from "../receipt.ts";
import type { Snapshot } from "../snapshot.ts";
import type { Target } from "../state.ts";
import { hearReplies, returnSecrets } from "./answers.ts";
import { followBase } from "./base.ts";
import { readFeedback } from "./feedback.ts";
import { answerGate } from "./follow-ups.ts";
import { addTasks, claimTasks, fetchCompletedWork, followGraph, followStrays, waiveBlockers } from "./graph.ts";
import { followInquiry } from "./inquiries.ts";
import { followDoneSet, moveBranch } from "./landing.ts";
import { endInquiry } from "./probes.ts";
import { answerRequest } from "./requests.ts";
import type { Rules, Ruling, Step } from "./rule.ts";
import { stop } from "./stops.ts";
import { findAbandoned, findSurfaces } from "./surfaces.ts";
import { readIssue } from "./text.ts";
import { isBehind, markSeen, start } from "./trigger.ts";

export const observationRules = {
  snapshot(before, { snapshot, branch, since, watchingSince }, now): Ruling {
    if (since < before.horizon) return "stale";
    if (isBehind(before, snapshot, now)) return "behind";
    const issues = [snapshot.issue, ...snapshot.subIssues];
    const lastComment = Math.max(...issues.map(({ comments }) => comments.at(-1)?.id ?? 0));
    return [
      (target) => stop(target, snapshot),
      (target) => (branch ? moveBranch(target, branch) : []),
      followDoneSet,
      (target) => followInquiry(target, snapshot),
      (target) => answerRequest(target, snapshot),
      (target) => start(target, snapshot, watchingSince),
      (target) => markSeen(target, snapshot, watchingSince),
      (target) => findSurfaces(target, snapshot),
      (target) => (target.run.status === "running" || openInquiry(target) ? followSettings(target, snapshot) : []),
      whileRunning((target) => followBase(target, snapshot, branch)),
      whileRunning(() =>
        snapshot.oversized ? [{ type: "run.stopped", problem: { code: "too_many_sub_issues" } }] : [],
      ),
      whileRunning((target) => followGraph(target, snapshot)),
      ...issues.map((seen) => whileRunning((target) => readIssue(target, seen, lastComment))),
      whileRunning((target) => readFeedback(target, snapshot)),
      whileRunning((target) => followStrays(target, snapshot)),
      whileRunning(hearReplies),
      whileRunning(addTasks),
      followDoneSet,
      whileRunning((target) => fetchCompletedWork(before, target)),
      (target) => (target.runs > before.runs ? heedAsking(before, target) : []),
      (target) => findAbandoned(target, snapshot),
    ];
  },

  "issue.lose": () => [
    (target) => answerRequest(target, undefined),
    (target) => (openInquiry(target) ? endInquiry({ code: "issue_gone" }) : []),
    whileRunning(() => [{ type: "run.stopped", problem: { code: "issue_gone" } }]),
  ],
} satisfies Partial<Rules>;

function whileRunning(step: (target: Target) => Fact[]): Step {
  return (target) => (target.run.status === "running" ? step(target) : []);
}

function followSettings({ settings, settingsProblem }: Target, { settings: seen }: Snapshot): Fact[] {
  if (fingerprint(seen) === fingerprint(settingsProblem ? { problem: settingsProblem } : { settings })) return [];
  return ["problem" in seen ? { type: "settings.refused", ...seen } : { type: "settings.read", ...seen }];
}

/** A writer's asking answers what Factory had asked before it. */
function heedAsking(before: Target, target: Target): Fact[] {
  const claims = before.request?.via === "comment" ? claimTasks(target, before.request.by.login) : [];
  return [...claims, ...waiveBlockers(before), ...returnSecrets(before), ...answerGate(target)];
}
