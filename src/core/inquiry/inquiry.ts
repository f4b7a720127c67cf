import type { Problem } from "../problem.ts";
import type { Comment } from "../snapshot.ts";
import type { Attempt, Target, Task } from "../state.ts";
import type { Usage } from "../usage.ts";
import type { Decision } from "./decision.ts";
import type { Report } from "./report.ts";

/** What someone asked for that delivers nothing: a plan or an investigation. It needs no run. */
export interface Asking {
  id: string;
  kind: "plan" | "investigate";
  /** The issue that it is about. */
  issue: number;
  /** The issue or pull request that gets the answer. */
  on: number;
  by: string;
  askedAt: number;
  /** What the writer added to the command. */
  question: string;
  /** The command's comment, or 0. Steers that follow it are heard. */
  comment: number;
  /** The attempt that found its task too large, if one asked for this plan. */
  replans?: string;
}

export interface Inquiry extends Asking {
  /** `reading` and `filed` wait for a snapshot. */
  phase: "reading" | "gathering" | "filing" | "filed" | "ended";
  subject: Subject | undefined;
  /** Every task of the inquiry reads this one commit. */
  commit: string | undefined;
  /** How many rounds of evidence the supervisor has ordered. */
  rounds: number;
  /** How often the supervisor has answered. */
  asks: number;
  /** Why its last answer was refused. */
  flaw: string | undefined;
  /** The last that was applied. */
  decision: Decision | undefined;
  /** The existing issues that a plan links. */
  links: number[];
  /** The asking that made the plan, if this one only finishes filing it. */
  origin: Pick<Asking, "id" | "askedAt"> | undefined;
  usage: Usage;
  problem: Problem | undefined;
  endedAt: number | undefined;
}

/** The issue's text as the asker approved it. That approves nothing for a run. */
export interface Subject {
  title: string;
  body: string;
  byWriter: boolean;
  agents: string[];
  comments: Comment[];
}

/** What makes a follow-up part of an inquiry. */
export interface Probe {
  inquiry: string;
  role: "survey" | "evidence" | "synthesis";
  /** The tasks whose reports it needs first. */
  after: string[];
  /** Whether it may search the web. */
  broad: boolean;
  /** The connected systems that it may read. */
  connections: string[];
  /** Whether its workspace holds the repository. */
  source: boolean;
}

export type ProbeTask = Task & { followUp: { probe: Probe } };

/** One task's findings, or why it has none. */
export interface Evidence {
  title: string;
  report: Report | null;
  problem: Problem | null;
}

/** There is at most one. */
export function openInquiry({ inquiries }: Target): Inquiry | undefined {
  const last = inquiries.at(-1);
  return last?.phase === "ended" ? undefined : last;
}

export function probeOf({ tasks }: Target, { task }: Pick<Attempt, "task">): Probe | undefined {
  return tasks[task]?.followUp?.probe;
}

export function probesOf({ tasks }: Target, { id }: Inquiry): ProbeTask[] {
  return Object.values(tasks).filter((task): task is ProbeTask => task.followUp?.probe?.inquiry === id);
}

export function isOver({ phase, problem }: Task): boolean {
  return phase === "done" || problem !== undefined;
}

export function evidenceOf(target: Target, inquiry: Inquiry): Evidence[] {
  return probesOf(target, inquiry)
    .filter((task) => isOver(task) && task.followUp.probe.role !== "synthesis")
    .map((task) => findingsOf(target, task));
}

export function findingsOf({ attempts }: Target, { followUp, attempt = "", problem }: ProbeTask): Evidence {
  const ending = attempts[attempt]?.ending;
  return {
    title: followUp.title,
    report: ending?.kind === "reported" ? ending.report : null,
    problem: ending?.kind === "failed" ? ending.problem : (problem ?? null),
  };
}
