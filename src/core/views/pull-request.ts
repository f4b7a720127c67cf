import { branchOf } from "../address.ts";
import { fingerprint } from "../fingerprint.ts";
import { type Gate, gateOf } from "../gate.ts";
import { graphOf } from "../graph.ts";
import { hasWork, proofOfHead } from "../landing.ts";
import { deliveredResult, tasksOf, titleOf, titleOfTask, usageOf } from "../lookup.ts";
import { explain } from "../problem.ts";
import { verdictOf } from "../proof.ts";
import { stageOf } from "../stage.ts";
import { standingOf } from "../standing.ts";
import type { Target, Task } from "../state.ts";
import type { Surface, Wording } from "../surface.ts";
import { closedAt, treeOf } from "../tree.ts";
import { arrowsOf } from "./picture.ts";
import { summaryLink } from "./summaries.ts";

/** How much of GitHub's 65,536 characters the tasks share, and what each takes before its report. */
const room = { all: 48_000, each: 220 };

export function pullRequestSurfaces(target: Target): Surface[] {
  const { run, base, branch, place, pullRequest, settings } = target;
  if (run.status !== "running" || !base || !branch.head || !(pullRequest || hasWork(target))) return [];

  const gate = gateOf(target);
  const draft: Surface = {
    kind: "pull-request",
    key: "pull-request",
    branch: branchOf(place.number),
    base: base.branch,
    title: titleOf(target, place.number),
    body: body(target, gate),
    // While tasks are landing, one more ticked box can wait. A pause or the end cannot.
    ...(gate.is === "unfinished" && { gist: fingerprint([stageOf(target), proofOfHead(target)?.tampering]) }),
  };
  if (!pullRequest) return [draft];
  return [
    draft,
    { kind: "label", key: "pull-request:label", pullRequest: pullRequest.number, name: settings.labels.factory },
  ];
}

/** A pull request begins as a draft, and stays as it is while a person's push is being checked. */
export function readiness(target: Target): Surface[] {
  const { run, pullRequest, shown } = target;
  if (run.status !== "running" || !pullRequest) return [];
  const key = "pull-request:readiness";
  const { is } = gateOf(target);
  if (is === "checking" || (is !== "open" && !shown[key])) return [];
  return [{ kind: "readiness", key, pullRequest, ready: is === "open" }];
}

function body(target: Target, gate: Gate): Wording {
  const proof = proofOfHead(target);
  const listed = tasksOf(target).filter(({ followUp, issue }) => followUp || graphOf(target).has(issue));
  const values = {
    issue: target.place.number,
    closes: [...treeOf(target).keys()].filter((issue) => !closedAt(target, issue)),
    offDefault: target.base?.isDefault === false,
    standalone: listed.length > 0 && listed.every(({ issue }) => issue === target.place.number),
    tasks: listed.map((task) => entry(target, task)),
    room: Math.min(30_000, Math.floor(room.all / Math.max(listed.length, 1)) - room.each),
    arrows: arrowsOf(graphOf(target)),
    verdict: proof ? verdictOf(proof) : "pending",
    commit: proof?.commit ?? null,
    results: proof?.results.map(({ role, command, status }) => ({ role, command, status })) ?? [],
    deletedTests: proof?.tampering.deletedTests ?? [],
    changedRunners: proof?.tampering.changedRunners ?? [],
    refusals: gate.is === "refused" ? gate.problems.map(({ code }) => explain(code).cause) : [],
    usage: usageOf(target),
  };
  return { template: "pull-request", values, own: target.settings.templates?.["pull-request"] };
}

function entry(target: Target, task: Task): object {
  const { is } = standingOf(target, task);
  const result = deliveredResult(target, task);
  return {
    issue: task.followUp ? null : task.issue,
    title: titleOfTask(target, task),
    state: is === "done" || is === "skipped" ? is : "open",
    human:
      !task.followUp && task.issue !== target.place.number && target.issues[task.issue]?.outline?.forHuman === true,
    summary: result?.summary ?? null,
    link: summaryLink(target, task),
    proof: result?.completion.proof ?? [],
  };
}
