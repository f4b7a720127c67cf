import { z } from "zod";
import { limits } from "../limits.ts";

const Step = z.object({
  id: z.string().describe("A short name, unique in this answer."),
  title: z.string(),
  body: z.string().describe("What to do or find out, and how to tell that it is done, in Markdown."),
  dependsOn: z.array(z.string()).describe("The ids of the tasks in this answer that must be done first."),
  human: z.boolean().optional().describe("In a plan: only a person can do it."),
  broad: z.boolean().optional().describe("In an investigation: it needs to search the web."),
  connections: z.array(z.string()).optional().describe("In an investigation: the connected systems that it reads."),
  source: z.boolean().optional().describe("In an investigation: false if it needs only connected systems."),
});
export type Step = z.infer<typeof Step>;

/** The supervisor's answer. The descriptions are what the model reads. */
export const Decision = z.object({
  assessment: z.enum(["on_track", "needs_more_evidence", "needs_replan", "sufficient", "blocked"]),
  confidence: z.number().min(0).max(1),
  rationale: z.string().describe("Why, in a few sentences, for the person who asked."),
  action: z.enum(["continue", "apply_plan", "synthesize", "block"]),
  tasks: z.array(Step).describe("For apply_plan. Otherwise empty."),
});
export type Decision = z.infer<typeof Decision>;

/** Strict structured output allows no optional field. */
export const StrictDecision = Decision.extend({ tasks: z.array(Step.required()) });

type Kind = "plan" | "investigate";

const actions: Record<Kind, Decision["action"][]> = {
  plan: ["apply_plan", "continue", "block"],
  investigate: ["apply_plan", "synthesize", "block"],
};

export const sizes: Record<Kind, { least: number; most: number }> = {
  plan: { least: 2, most: limits.tasksPerPlan },
  investigate: { least: 1, most: limits.probesPerRound },
};

/** A valid decision, whose tasks each come after those that they depend on, or why it is none. */
export function readDecision(text: string, kind: Kind): Decision | string {
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch {
    return "It is not JSON.";
  }
  const { data, error } = Decision.safeParse(json);
  if (error) return z.prettifyError(error).slice(0, 2000);
  if (!actions[kind].includes(data.action)) return `The action must be one of ${actions[kind].join(", ")}.`;
  if (data.action !== "apply_plan") return { ...data, tasks: [] };

  const tasks = flawOf(data.tasks, kind) ?? inOrder(data.tasks);
  return typeof tasks === "string" ? tasks : { ...data, tasks };
}

function flawOf(steps: Step[], kind: Kind): string | undefined {
  const { least, most } = sizes[kind];
  if (steps.length < least || steps.length > most) return `apply_plan takes ${least} to ${most} tasks.`;
  const ids = new Set(steps.map(({ id }) => id));
  if (ids.size < steps.length) return "Two tasks have the same id.";
  if (steps.some(({ title, body }) => !title.trim() || title.length > 200 || body.length > 20_000)) {
    return "Each task needs a title of up to 200 characters, and a body of up to 20,000.";
  }
  const unknown = steps.flatMap(({ dependsOn }) => dependsOn).find((id) => !ids.has(id));
  return unknown === undefined ? undefined : `A task depends on "${unknown.slice(0, 100)}", which is no task's id.`;
}

function inOrder(steps: Step[]): Step[] | string {
  const placed: Step[] = [];
  while (placed.length < steps.length) {
    const left = steps.filter((step) => !placed.includes(step));
    const next = left.find(({ dependsOn }) => dependsOn.every((id) => placed.some((other) => other.id === id)));
    if (!next)
      return `These tasks are on a cycle, or wait for one: ${left.map(({ id }) => id.slice(0, 100)).join(", ")}`;
    placed.push(next);
  }
  return placed;
}
