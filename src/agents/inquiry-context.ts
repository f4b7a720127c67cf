import {
  type Evidence,
  evidenceOf,
  findingsOf,
  type Inquiry,
  type Probe,
  probesOf,
  type Subject,
} from "../core/inquiry/inquiry.ts";
import { explain } from "../core/problem.ts";
import { canSearch } from "../core/provider.ts";
import type { Target, Task } from "../core/state.ts";
import { withoutHidden } from "../text/hidden.ts";
import { withoutInvisible } from "../text/invisible.ts";
import { render } from "../text/render.ts";
import { asRead, type IssueRead } from "./context.ts";

/** How many characters the reports in one prompt share. */
const evidenceRoom = 200_000;

export function inquiryOf({ id, inquiries }: Target, probe: Probe): Inquiry {
  const inquiry = inquiries.find((one) => one.id === probe.inquiry);
  if (!inquiry) throw new Error(`Target ${id} has no inquiry ${probe.inquiry}`);
  return inquiry;
}

export function subjectOf({ issue, subject }: { issue: number; subject: Subject | undefined }): IssueRead {
  return asRead(issue, subject, subject?.comments);
}

/** What a probe's prompt says of its task, and of the inquiry around it. */
export function probeContextOf(target: Target, { followUp }: Task, probe: Probe, agent: string): object {
  const inquiry = inquiryOf(target, probe);
  const before = probesOf(target, inquiry).filter(({ id }) => probe.after.includes(id));
  const evidence =
    probe.role === "synthesis" ? evidenceOf(target, inquiry) : before.map((task) => findingsOf(target, task));
  return {
    probe: { ...probe, broad: probe.broad && canSearch(agent) },
    commit: inquiry.commit,
    issue: subjectOf(inquiry),
    question: withoutHidden(inquiry.question),
    title: withoutInvisible(followUp?.title ?? ""),
    brief: followUp ? render(followUp.brief) : "",
    evidence: exhibits(evidence),
  };
}

/** Each report as one bounded text, which a prompt fences off. */
export function exhibits(evidence: Evidence[]): { title: string; text: string; room: number }[] {
  const room = Math.floor(evidenceRoom / Math.max(evidence.length, 4));
  return evidence.map(({ title, report, problem }) => ({
    title: withoutInvisible(title),
    text: report ? JSON.stringify(report) : `It gave no report. ${problem ? explain(problem.code).cause : ""}`,
    room,
  }));
}
