import { z } from "zod";

/** A worker listens on one queue for each subset of its labels, so they must be few. */
export const WorkerLabels = z
  .array(
    z
      .string()
      .toLowerCase()
      .regex(/^[a-z0-9][a-z0-9_-]{0,29}$/, "must be up to 30 letters, digits, - or _"),
  )
  .max(4);

/** Stands for the agent in the route of checks, which any worker with the labels can run. */
export const checker = "checks";

/** Names the workers that can take an attempt: those with this agent and all these labels. */
export function routeOf(agent: string, labels: readonly string[]): string {
  return [agent, ...new Set(labels.toSorted())].join("+");
}

export function routesOfWorker(agent: string, labels: readonly string[]): string[] {
  const subsets = [...new Set(labels)].reduce<string[][]>(
    (sets, label) => sets.flatMap((set) => [set, [...set, label]]),
    [[]],
  );
  return subsets.map((subset) => routeOf(agent, subset));
}
