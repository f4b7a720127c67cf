import {
  findingsOf,
  type Inquiry,
  isOver,
  openInquiry,
  type Probe,
  type ProbeTask,
  probesOf,
} from "../inquiry/inquiry.ts";
import { filedBy, keysOf } from "../inquiry/plan.ts";
import { limits } from "../limits.ts";
import type { Problem } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import type { Target } from "../state.ts";
import { queue } from "./schedule.ts";

export function addProbe(
  inquiry: Inquiry,
  name: string,
  { title, body }: { title: string; body: string },
  fields: Partial<Probe>,
): Fact {
  const plain: Probe = {
    inquiry: inquiry.id,
    role: "evidence",
    after: [],
    broad: false,
    connections: [],
    source: true,
  };
  const probe = { ...plain, ...fields };
  const followUp = {
    kind: "evidence",
    title,
    brief: { template: `${probe.role}-v1`, values: { body } },
    probe,
  } as const;
  return { type: "task.added", task: probeId(inquiry, name), issue: inquiry.issue, followUp };
}

export function probeId({ id }: Inquiry, name: string): string {
  return `probe-${id}-${name}`;
}

export function synthesize(target: Target, inquiry: Inquiry): Fact[] {
  const earlier = probesOf(target, inquiry);
  const source = earlier.length === 0 || earlier.some(({ followUp }) => followUp.probe.source);
  return [addProbe(inquiry, "synthesis", { title: "Write the report", body: "" }, { role: "synthesis", source })];
}

export function endInquiry(problem?: Problem): Fact[] {
  return [{ type: "inquiry.ended", problem }];
}

/** What follows without the supervisor. */
export function advanceInquiry(target: Target): Fact[] {
  const inquiry = openInquiry(target);
  if (inquiry?.phase === "filing") return followFiling(target, inquiry);
  if (inquiry?.phase !== "gathering") return [];

  const probes = probesOf(target, inquiry);
  const last = probes.at(-1);
  if (!last || !probes.every(isOver)) return [];
  const { problem } = findingsOf(target, last);
  if (last.followUp.probe.role === "synthesis") return endInquiry(problem ?? undefined);
  // With no evidence at all, the supervisor could only guess.
  if (problem && probes.every((probe) => !findingsOf(target, probe).report)) return endInquiry(problem);
  return inquiry.rounds >= limits.roundsPerInquiry ? synthesize(target, inquiry) : [];
}

function followFiling(target: Target, inquiry: Inquiry): Fact[] {
  const keys = keysOf(inquiry);
  const [problem] = keys.flatMap((key) => target.shown[key]?.problem ?? []);
  if (problem) return endInquiry(problem);
  return filedBy(target, inquiry).length === keys.length ? [{ type: "plan.filed" }] : [];
}

/** An inquiry's tasks run beside the run's, and count against none of its limits. */
export function queueProbes(target: Target): Fact[] {
  const inquiry = openInquiry(target);
  const probes = inquiry ? probesOf(target, inquiry) : [];
  const isFree = ({ followUp }: ProbeTask): boolean =>
    probes.every((other) => isOver(other) || !followUp.probe.after.includes(other.id));
  return queue(
    target,
    probes.filter((task) => task.phase === "pending" && !task.problem && !task.parked && isFree(task)),
  );
}
