import { tasksOf, titleOfTask } from "../../src/core/lookup.ts";
import { explain, type Problem } from "../../src/core/problem.ts";
import { troubles } from "../../src/core/stage.ts";
import type { Attempt, Target } from "../../src/core/state.ts";
import { wasDelivered } from "../../src/core/steers.ts";
import { type Listing, type Summary, summaryOf } from "../../src/core/summary.ts";
import { nameOf } from "../name.ts";
import { grouped, print, printJson, timeOf } from "../output.ts";
import { stepOf } from "../run/progress.ts";
import { table } from "../table.ts";
import type { Desk, Format } from "./desk.ts";
import { readTarget, streamsOf } from "./read.ts";

/** One target in full. */
interface Detail extends Summary {
  receipts: number;
  tasks: { id: string; title: string; step: string }[];
  attempts: (Pick<Attempt, "id" | "task" | "agent" | "usage"> & { model: string | null; state: string })[];
  steers: { author: string; text: string; delivered: boolean }[];
  troubles: (Problem & { issue: number; cause: string; fix: string })[];
}

export async function statusOfOne(desk: Desk, row: Listing, { json }: Format): Promise<void> {
  const detail = detailOf(await readTarget(await streamsOf(desk), row), row.updatedAt);
  await (json ? printJson(desk, detail) : print(desk, describe(detail)));
}

export function detailOf(target: Target, at: number): Detail {
  const { run, place } = target;
  const stop = run.status === "stopped" ? [{ at: place.number, problem: run.problem }] : [];
  // Outside a run, a task that could go on does not.
  const unfinished = run.status === "merged" ? "merged" : "not running";
  return {
    ...summaryOf(target, at),
    receipts: target.version,
    tasks: tasksOf(target).map((task) => ({
      id: task.id,
      title: titleOfTask(target, task),
      step: run.status === "running" || task.phase === "done" ? stepOf(target, task) : unfinished,
    })),
    attempts: Object.values(target.attempts).map((attempt) => {
      const { id, task, agent, model = null, usage } = attempt;
      return { id, task, agent, model, state: stateOf(attempt), usage };
    }),
    steers: target.steers.map((one) => ({ author: one.author, text: one.text, delivered: wasDelivered(target, one) })),
    troubles: (run.status === "running" ? troubles(target) : stop).map(({ at: issue, problem }) => ({
      issue,
      ...problem,
      ...explain(problem.code),
    })),
  };
}

export function describe(detail: Detail): string {
  const { url, number, pullRequest, operator, inquiry, usage } = detail;
  const facts = [
    [nameOf(detail), detail.title],
    ["Stage", detail.stage],
    ["Inquiry", inquiry ?? ""],
    ["Operator", operator ?? ""],
    ["Issue", `${url}/issues/${number}`],
    ["Pull request", pullRequest ? `${url}/pull/${pullRequest}` : ""],
    ["Tokens", `${grouped(usage.input)} in (${grouped(usage.cached)} cached), ${grouped(usage.output)} out`],
    ["Updated", `${timeOf(detail.updatedAt)}, by receipt ${detail.receipts}`],
  ];
  const attempts = detail.attempts.map(({ id, task, model, state, usage: { input, output } }) => {
    return [id, task, model ?? "-", grouped(input + output), state];
  });
  const tasks = detail.tasks.map(({ id, step, title }) => [id, step, title]);
  const steers = detail.steers.map(({ author, delivered, text }) => [author, delivered ? "yes" : "no", text]);
  return [
    table(facts.filter(([, value], n) => value || n === 0)),
    ...section(["TASK", "STEP", "TITLE"], tasks),
    ...section(["ATTEMPT", "TASK", "MODEL", "TOKENS", "STATE"], attempts),
    ...section(["STEER FROM", "DELIVERED", "TEXT"], steers),
    ...detail.troubles.map(({ issue, cause, fix }) => `#${issue}: ${cause} ${fix}`),
  ].join("\n\n");
}

function section(heading: string[], rows: string[][]): string[] {
  return rows.length > 0 ? [table([heading, ...rows])] : [];
}

function stateOf({ ending, cancelled, base, admittedAt }: Attempt): string {
  if (ending?.kind === "finished") return ending.result.outcome;
  if (ending?.kind === "failed") return `failed: ${ending.problem.code}`;
  if (ending) return ending.kind;
  if (cancelled) return "stopping";
  if (base) return "working";
  return admittedAt ? "preparing" : "queued";
}
