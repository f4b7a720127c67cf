import { openInquiry } from "./inquiry/inquiry.ts";
import { liveAttempts, usageOf } from "./lookup.ts";
import type { ProblemCode } from "./problem.ts";
import { type Stage, stageOf, troubles } from "./stage.ts";
import { tasksThatAre } from "./standing.ts";
import type { Target } from "./state.ts";
import type { Usage } from "./usage.ts";

/** A target in one row. It is stored with each receipt, so that a list of thousands folds no stream. */
export interface Summary {
  id: string;
  repository: string;
  /** The repository's page. */
  url: string;
  number: number;
  /** Untrusted. */
  title: string;
  stage: Stage;
  inquiry: "plan" | "investigate" | null;
  operator: string | null;
  pullRequest: number | null;
  done: number;
  total: number;
  /** How many attempts are live. */
  live: number;
  problems: ProblemCode[];
  usage: Usage;
  updatedAt: number;
  /** With this a target can be reached, and begun anew, when its receipts cannot be read. */
  located: Pick<Target, "place" | "bot">;
}

/** What names a target. It is all that Redis keeps of an archived one's row. */
export type Listing = Pick<Summary, "id" | "repository" | "number" | "pullRequest" | "updatedAt" | "located">;

export function summaryOf(target: Target, updatedAt: number): Summary {
  const { id, place, run, issues, inquiries, pullRequest } = target;
  const tasks = tasksThatAre(target, "done", "ready", "waiting", "human", "hand-off", "held").filter(
    ({ followUp }) => !followUp,
  );
  const problems = run.status === "running" ? troubles(target).map(({ problem }) => problem.code) : [];
  const asked = inquiries.findLast(({ issue, subject }) => issue === place.number && subject)?.subject;
  return {
    id,
    repository: place.repository,
    url: place.url,
    number: place.number,
    title: (issues[place.number]?.text ?? asked)?.title ?? "",
    stage: stageOf(target),
    inquiry: openInquiry(target)?.kind ?? null,
    operator: run.status === "running" ? run.operator.login : null,
    pullRequest: pullRequest?.number ?? null,
    // Once it is merged, the base has the commits.
    done: run.status === "merged" ? tasks.length : tasks.filter(({ phase }) => phase === "done").length,
    total: tasks.length,
    live: liveAttempts(target).length,
    problems: run.status === "stopped" ? [run.problem.code] : [...new Set(problems)],
    usage: usageOf(target),
    updatedAt,
    located: { place, bot: target.bot },
  };
}

/** No run and no inquiry is under way, so only a person can move it. */
export function isFinished({ stage, inquiry, live }: Summary): boolean {
  return ["new", "stopped", "merged"].includes(stage) && !inquiry && live === 0;
}
