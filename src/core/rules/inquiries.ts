import { agentsIn } from "../agent-choice.ts";
import type { CommandSeen } from "../command.ts";
import { fingerprint } from "../fingerprint.ts";
import { type Asking, type Inquiry, openInquiry, type Subject } from "../inquiry/inquiry.ts";
import { unfinishedPlan } from "../inquiry/plan.ts";
import { tasksOf } from "../lookup.ts";
import type { Problem, ProblemCode } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { AnyIssueSeen, Snapshot } from "../snapshot.ts";
import { standingOf } from "../standing.ts";
import type { Target } from "../state.ts";
import { addProbe, endInquiry } from "./probes.ts";

export function inquire(target: Target, seen: CommandSeen, kind: Asking["kind"], question: string): Fact[] | Problem {
  if (openInquiry(target)) return { code: "inquiry_busy" };
  const { id: comment, on, where, author: by, at: askedAt } = seen;
  const issue = where === "sub-issue" ? on : target.place.number;
  if (kind === "plan" && target.tasks[issue]?.phase === "done") return { code: "nothing_to_plan" };
  return [{ type: "inquiry.requested", asking: { id: `${comment}`, kind, issue, on, by, askedAt, question, comment } }];
}

/** An attempt that finds its task too large asks for a plan, once for each issue until a writer asks again. */
export function replan(target: Target, now: number): Fact[] {
  const { run, runs, inquiries } = target;
  if (run.status !== "running" || openInquiry(target)) return [];
  const idOf = (issue: number): string => `replan-${runs}-${issue}`;
  const task = tasksOf(target)
    .filter((one) => one.problem?.code === "task_too_large" && standingOf(target, one).is === "held")
    .find(({ issue }) => !inquiries.some(({ id }) => id === idOf(issue)));
  if (!task) return [];
  const { issue, attempt: replans } = task;
  const asking = { id: idOf(issue), issue, on: issue, by: run.operator.login, askedAt: now, question: "", comment: 0 };
  return [{ type: "inquiry.requested", asking: { ...asking, kind: "plan", replans } }];
}

/** An inquiry begins with a snapshot, follows writers' edits, and ends with one that shows the sub-issues it filed. */
export function followInquiry(target: Target, snapshot: Snapshot): Fact[] {
  const inquiry = openInquiry(target);
  if (!inquiry || inquiry.phase === "filing") return [];
  if (inquiry.phase === "filed") return endInquiry();

  const seen = [snapshot.issue, ...snapshot.subIssues].find(({ number }) => number === inquiry.issue);
  const subject = seen && subjectOf(target, inquiry, seen);
  if (inquiry.phase === "gathering") {
    // People may have settled it meanwhile, and a plan would then file issues that nobody wants.
    if (inquiry.kind === "plan" && seen?.state !== "open") return refuse(seen ? "needs_open_issue" : "issue_gone");
    if (inquiry.kind === "plan" && childrenOf(snapshot, inquiry).length > 0) return refuse("already_planned");
    return subject && fingerprint(subject) !== fingerprint(inquiry.subject) ? [{ type: "subject.read", subject }] : [];
  }
  if (!seen || !subject) return refuse(seen ? "subject_edited" : "issue_gone");
  return open(target, inquiry, snapshot, seen, subject);
}

function open(target: Target, inquiry: Inquiry, snapshot: Snapshot, seen: AnyIssueSeen, subject: Subject): Fact[] {
  const { base, head, archived, settings, strays = [] } = snapshot;
  if (archived) return refuse("repository_archived");
  if (snapshot.disabled) return refuse("repository_disabled");
  if ("problem" in settings) return endInquiry(settings.problem);
  if (!base) return refuse("repository_empty");
  // What is asked of a run's work is about its branch.
  const commit = (target.run.status === "running" && head) || base.head;
  const opened: Fact[] = [
    { type: "subject.read", subject },
    { type: "inquiry.opened", commit },
  ];
  if (inquiry.kind === "investigate") return opened;

  if (seen.state !== "open") return refuse("needs_open_issue");
  if (seen === snapshot.issue && strays.length > 0) return [...opened, { type: "plan.adopted", links: strays }];
  const children = childrenOf(snapshot, inquiry);
  const unfinished = unfinishedPlan(target, children);
  if (unfinished?.issue === inquiry.issue && unfinished.links.length === 0) {
    return [...opened, { type: "plan.resumed", inquiry: unfinished.id }];
  }
  if (children.length > 0) return refuse("already_planned");
  if (inquiry.replans) return opened;
  return [...opened, addProbe(inquiry, "survey", { title: "Survey the repository", body: "" }, { role: "survey" })];
}

/** Undefined if a non-writer has edited it since the asking. A replan was asked for by no writer, so it approves nothing. */
function subjectOf({ issues }: Target, { replans, askedAt }: Inquiry, seen: AnyIssueSeen): Subject | undefined {
  const comments = seen.comments
    .filter(({ byWriter, body }) => byWriter && body)
    .map(({ id, author, body }) => ({ id, author, body }));
  const vouched = seen.edits.every(({ at, byWriter }) => byWriter || at < askedAt);
  const text = replans ? issues[seen.number]?.text : vouched && seen;
  return text
    ? { title: text.title, body: text.body, byWriter: seen.byWriter, agents: agentsIn(seen.labels), comments }
    : undefined;
}

function childrenOf({ subIssues }: Snapshot, { issue }: Inquiry): number[] {
  return subIssues.filter(({ parent }) => parent === issue).map(({ number }) => number);
}

function refuse(code: ProblemCode): Fact[] {
  return endInquiry({ code });
}
