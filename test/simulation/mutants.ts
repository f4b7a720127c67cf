/** A deliberate break of one file in `src/core`, and the promise that it breaks. */
export interface Mutant {
  promise: number;
  name: string;
  file: string;
  from: string;
  to: string;
}

export const mutants: Mutant[] = [
  {
    promise: 1,
    name: "an outsider's label starts a run",
    file: "rules/trigger.ts",
    from: "later?.byWriter &&",
    to: "later &&",
  },
  {
    promise: 1,
    name: "an outsider's edit is trusted",
    file: "rules/text.ts",
    from: "later.every(({ byWriter }) => byWriter)",
    to: "true",
  },
  {
    promise: 3,
    name: "a commit that a person removed is made again",
    file: "rules/landing.ts",
    from: '{ type: "task.held", task, problem: { code: "commit_removed" } },',
    to: "",
  },
  {
    promise: 3,
    name: "comments go to the wrong issue",
    file: "views/problems.ts",
    from: "issue: at,",
    to: "issue: at + 1,",
  },
  {
    promise: 5,
    name: "a candidate that fails the checks lands",
    file: "landing.ts",
    from: 'verdict === "failed"',
    to: "false",
  },
  {
    promise: 5,
    name: "the gate opens for a head that is unchecked",
    file: "gate.ts",
    from: 'return { is: "checking" }',
    to: 'return { is: "open" }',
  },
  {
    promise: 6,
    name: "a create that was begun is forgotten",
    file: "folds/surfaces.ts",
    from: "{ unsure: true }",
    to: "{}",
  },
  {
    promise: 6,
    name: "a push with no receipt is made again",
    file: "rules/landing.ts",
    from: 'phase === "pending" || phase === "landing"',
    to: 'phase === "pending"',
  },
  {
    promise: 7,
    name: "a new run drops the candidates that wait",
    file: "folds/run.ts",
    from: "amendAll(target.tasks, () => ({",
    to: 'amendAll(target.tasks, ({ phase }) => ({ phase: phase === "landing" ? "pending" : phase,',
  },
  {
    promise: 7,
    name: "an attempt that is cut short hides the work before it",
    file: "lookup.ts",
    from: "latest.after ? attemptOf(target, latest.after) : undefined",
    to: "undefined",
  },
  {
    promise: 8,
    name: "an old label starts the run again",
    file: "rules/trigger.ts",
    from: "findTrigger(snapshot, target.seen)",
    to: 'findTrigger(snapshot, target.run.status === "stopped" ? { at: 0, ids: [] } : target.seen)',
  },
  {
    promise: 8,
    name: "a push may begin after a stop",
    file: "rules/landing.ts",
    from: 'if (target.run.status !== "running") return "stopped";',
    to: "",
  },
  {
    promise: 9,
    name: "passes are not counted",
    file: "rules/schedule.ts",
    from: "passes >= target.settings.limits.passesPerTask",
    to: "passes < 0",
  },
  {
    promise: 9,
    name: "a task waits out limits for ever",
    file: "rules/outcome.ts",
    from: "parks < limits.parksPerTask",
    to: "true",
  },
  {
    promise: 10,
    name: "a stop gives no reason",
    file: "views/status.ts",
    from: 'run.status === "stopped" ? explained(run.problem) : null',
    to: "null",
  },
  {
    promise: 10,
    name: "a task that has stopped is not reported",
    file: "stage.ts",
    from: "...heldTasks(target),",
    to: "",
  },
];
