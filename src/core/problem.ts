import { z } from "zod";
import { agentProblems } from "./problems/agent.ts";
import { cacheProblems } from "./problems/cache.ts";
import { cliProblems } from "./problems/cli.ts";
import { commandProblems } from "./problems/command.ts";
import { computerProblems } from "./problems/computer.ts";
import { connectionProblems } from "./problems/connections.ts";
import { dashboardProblems } from "./problems/dashboard.ts";
import type { Explanation } from "./problems/explanation.ts";
import { fleetProblems } from "./problems/fleet.ts";
import { gateProblems } from "./problems/gate.ts";
import { gitProblems } from "./problems/git.ts";
import { githubProblems } from "./problems/github.ts";
import { graphProblems } from "./problems/graph.ts";
import { guardProblems } from "./problems/guard.ts";
import { hookProblems } from "./problems/hooks.ts";
import { inquiryProblems } from "./problems/inquiry.ts";
import { runProblems } from "./problems/run.ts";
import { setupProblems } from "./problems/setup.ts";
import { startupProblems } from "./problems/startup.ts";
import { storedProblems } from "./problems/stored.ts";

const catalogue = {
  ...setupProblems,
  ...startupProblems,
  ...storedProblems,
  ...githubProblems,
  ...gitProblems,
  ...computerProblems,
  ...agentProblems,
  ...runProblems,
  ...graphProblems,
  ...gateProblems,
  ...guardProblems,
  ...hookProblems,
  ...fleetProblems,
  ...cliProblems,
  ...cacheProblems,
  ...dashboardProblems,
  ...inquiryProblems,
  ...connectionProblems,
  ...commandProblems,
};

export type ProblemCode = keyof typeof catalogue;

export const Problem = z.object({
  code: z.enum(Object.keys(catalogue) as ProblemCode[]),
  /** The particulars: a path, a log's tail, the agent's words. Untrusted, so always shown as plain text. */
  detail: z.string().optional(),
  /** For a limit that resets by itself, when. The task is parked until then. */
  until: z.int().optional(),
});
export type Problem = z.infer<typeof Problem>;

export function explain(code: ProblemCode): Explanation {
  return catalogue[code];
}

/** A failure that trying again will not mend. Any other error counts as infrastructure, and is retried. */
export class Fault extends Error {
  readonly problem: Problem;

  constructor(code: ProblemCode, detail?: string, options?: ErrorOptions) {
    super(inWords(code, detail), options);
    this.name = "Fault";
    this.problem = detail ? { code, detail } : { code };
  }
}

/** A failure that may pass, so a job retries it. A command does not, and prints its cause and fix. */
export class Outage extends Error {
  readonly problem: Problem;

  constructor(code: ProblemCode, detail: string, options?: ErrorOptions) {
    super(inWords(code, detail), options);
    this.name = "Outage";
    this.problem = { code, detail };
  }
}

function inWords(code: ProblemCode, detail: string | undefined): string {
  const { cause, fix } = explain(code);
  return [cause, detail, fix].filter(Boolean).join("\n");
}
