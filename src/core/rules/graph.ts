import { agentsIn } from "../agent-choice.ts";
import { refTo } from "../blockers.ts";
import { fingerprint } from "../fingerprint.ts";
import { graphOf } from "../graph.ts";
import { hasLabel, sameName } from "../labels.ts";
import { tasksOf } from "../lookup.ts";
import { unplannedBlockers } from "../needs.ts";
import type { Fact } from "../receipt.ts";
import type { IssueSeen, Snapshot, SubIssueSeen } from "../snapshot.ts";
import { ownersOf, tasksThatAre } from "../standing.ts";
import type { Outline, Target } from "../state.ts";
import { treeOf } from "../tree.ts";
import { mergeBase } from "./follow-ups.ts";

/** Keeps the issues' places in the graph, and the states of their blockers, as GitHub has them. */
export function followGraph(target: Target, { issue, subIssues, blockers }: Snapshot): Fact[] {
  const seen = [issue, ...subIssues];
  const numbers = new Set(seen.map(({ number }) => number));
  const facts = [...treeOf(target).keys()]
    .filter((number) => !numbers.has(number))
    .map((number): Fact => ({ type: "issue.detached", issue: number }));

  for (const one of seen) {
    const outline = outlineOf(target, one);
    const known = target.issues[one.number]?.outline ?? null;
    if (fingerprint(outline) !== fingerprint(known)) facts.push({ type: "issue.outlined", issue: one.number, outline });
  }
  return fingerprint(blockers) === fingerprint(target.blockers)
    ? facts
    : [...facts, { type: "blockers.read", blockers }];
}

function outlineOf({ settings }: Target, seen: IssueSeen | SubIssueSeen): Outline {
  const { state, author, assignees, labels, linked, elsewhere } = seen;
  return {
    parent: "parent" in seen ? seen.parent : undefined,
    state,
    author,
    byWriter: seen.byWriter,
    assignees: assignees.map(({ login }) => login),
    agents: agentsIn(labels),
    forAgent: hasLabel(labels, settings.labels.agent),
    forHuman: hasLabel(labels, settings.labels.human),
    linked,
    elsewhere,
  };
}

export function followStrays(target: Target, { strays = [] }: Snapshot): Fact[] {
  return fingerprint(strays) === fingerprint(target.strays) ? [] : [{ type: "strays.read", strays }];
}

export function addTasks(target: Target): Fact[] {
  return [...graphOf(target).keys()]
    .filter((issue) => !target.tasks[issue])
    .map((issue) => ({ type: "task.added", task: `${issue}`, issue }));
}

/** `/factory run` is also an assignee's consent for the sub-issues that are theirs. */
export function claimTasks(target: Target, by: string): Fact[] {
  return tasksOf(target)
    .filter(({ issue, claimedBy }) => claimedBy !== by && ownersOf(target, issue).some((owner) => sameName(owner, by)))
    .map(({ id }) => ({ type: "task.claimed", task: id, by }));
}

/** To ask for a run is to answer the question about each blocker that was closed as not planned, and each stray. */
export function waiveBlockers(asked: Target): Fact[] {
  const strays = asked.strays.map(refTo).filter((ref) => !asked.waived.includes(ref));
  return [...unplannedBlockers(asked), ...strays].map((blocker) => ({ type: "blocker.waived", blocker }));
}

/** What was completed elsewhere is on the base, so the tasks that waited for it need the base merged in. */
export function fetchCompletedWork(before: Target, target: Target): Fact[] {
  const was = statesOf(before);
  const completed = Object.entries(statesOf(target)).some(
    ([key, state]) => state === "completed" && was[key] === "open",
  );
  return completed && tasksThatAre(target, "ready", "waiting", "hand-off", "human").length > 0 ? mergeBase(target) : [];
}

function statesOf({ blockers, issues, branch }: Target): Record<string, string | undefined> {
  const own = Object.entries(issues).filter(([number]) => !(number in branch.done));
  return { ...blockers, ...Object.fromEntries(own.map(([number, { outline }]) => [number, outline?.state])) };
}
