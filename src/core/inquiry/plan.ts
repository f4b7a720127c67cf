import type { Target } from "../state.ts";
import type { Surface } from "../surface.ts";
import { type Inquiry, openInquiry } from "./inquiry.ts";

/** The keys of the surfaces that file a plan, one for each sub-issue. */
export function keysOf({ id, origin, links, decision, kind }: Inquiry): string[] {
  const count = kind === "plan" ? links.length || (decision?.tasks.length ?? 0) : 0;
  return Array.from({ length: count }, (_, index) => `sub-issue:${origin?.id ?? id}:${index + 1}`);
}

/** The sub-issues that a plan has made or linked so far. */
export function filedBy({ shown }: Target, inquiry: Inquiry): number[] {
  return keysOf(inquiry).flatMap((key) => shown[key]?.id ?? []);
}

/** The plan that put this sub-issue where it is. */
export function planOf(target: Target, issue: number): Inquiry | undefined {
  return target.inquiries.findLast((inquiry) => filedBy(target, inquiry).includes(issue));
}

/** The plan whose filing was cut short, if these sub-issues are just those that it got to. */
export function unfinishedPlan(target: Target, children: number[]): Inquiry | undefined {
  const plan = planOf(target, children[0] ?? 0);
  const filed = plan ? filedBy(target, plan) : [];
  const untouched = filed.length === children.length && filed.every((issue) => children.includes(issue));
  return plan && untouched && filed.length < keysOf(plan).length ? plan : undefined;
}

export function hasPlan(target: Target): boolean {
  return target.inquiries.some((inquiry) => filedBy(target, inquiry).length > 0);
}

export function isPlanning(target: Target): Inquiry | undefined {
  const inquiry = openInquiry(target);
  return inquiry?.kind === "plan" ? inquiry : undefined;
}

/** The next sub-issue to file. They go one at a time, so that each knows the numbers of its blockers. */
export function nextToFile(target: Target): Surface[] {
  const inquiry = openInquiry(target);
  if (inquiry?.phase !== "filing") return [];
  const { issue: parent, links, decision } = inquiry;
  const filed = filedBy(target, inquiry);
  const key = keysOf(inquiry)[filed.length];
  const [link, steps] = [links[filed.length], decision?.tasks ?? []];
  if (key && link) return [{ kind: "link", key, parent, issue: link }];

  const step = steps[filed.length];
  if (!key || !step) return [];
  const { labels } = target.settings;
  const blockedBy = filed.filter((_, index) => step.dependsOn.includes(steps[index]?.id ?? ""));
  const body = { template: "sub-issue", values: { body: step.body } };
  const label = step.human ? labels.human : labels.agent;
  const since = (inquiry.origin ?? inquiry).askedAt;
  return [{ kind: "sub-issue", key, parent, title: step.title, body, label, blockedBy, since }];
}
