import { heldTree } from "../approval.ts";
import { latestAttempt, taskOf } from "../lookup.ts";
import type { Target, Task } from "../state.ts";
import { amend, type Folds } from "./fold.ts";

const untouched = {
  phase: "pending",
  attempt: undefined,
  passes: 0,
  overtaken: 0,
  problem: undefined,
  heldAfter: 0,
  parked: undefined,
  parks: 0,
  claimedBy: undefined,
  feedback: undefined,
  realigned: false,
} satisfies Partial<Task>;

export const taskFolds = {
  "task.added": (target, { task: id, issue, followUp, at }) => ({
    tasks: { ...target.tasks, [id]: { ...untouched, id, issue, followUp, addedAt: at } },
  }),

  "task.claimed": (target, { task, by }) => change(target, task, { claimedBy: by }),

  "task.held": (target, { task, problem }) => {
    const held = { ...taskOf(target, task), problem };
    // An inquiry's tasks say nothing of how the run's will go.
    if (held.followUp?.probe) return change(target, task, { problem });
    const tree = heldTree(target, held);
    return {
      ...change(target, task, { problem, heldAfter: target.issues[held.issue]?.lastCommentId ?? 0 }),
      // Work that waits for approval is no sign that the next task will fail.
      ...(tree
        ? { trees: { ...target.trees, [tree]: "held" } }
        : { stopsInARow: [...target.stopsInARow.slice(-1), { task, problem }] }),
    };
  },

  // A writer is at the wheel, so passes count afresh, and questions in a row no longer hold up the rest.
  "task.answered": (target, { task }) => ({
    ...change(target, task, { problem: undefined, passes: 0 }),
    ...(target.stopsInARow.some((stop) => stop.task === task) && {
      stopsInARow: [],
      block: target.block?.code === "circuit_broken" ? undefined : target.block,
    }),
  }),

  // It costs neither a pass nor an attempt. The count of parks is the cap.
  "task.parked": (target, { task, problem }) => {
    const { passes, parks, followUp } = taskOf(target, task);
    const { run } = target;
    return {
      ...change(target, task, { parked: problem, passes: Math.max(0, passes - 1), parks: parks + 1 }),
      run:
        run.status === "running" && !followUp?.probe
          ? { ...run, attemptsMade: Math.max(0, run.attemptsMade - 1) }
          : run,
    };
  },

  "task.rerouted": (target, { task }) => change(target, task, { passes: Math.max(0, taskOf(target, task).passes - 1) }),

  "task.resumed": (target, { task }) => change(target, task, { parked: undefined }),

  "task.returned": (target, { task, problem }) =>
    change(target, task, {
      phase: "pending",
      feedback: problem,
      ...(problem.code === "not_aligned" && { realigned: true }),
      // Git's own try at a merge is not one of the agent's passes.
      ...(problem.code === "merge_unresolved" && { passes: Math.max(0, taskOf(target, task).passes - 1) }),
      ...(problem.code === "candidate_conflicts" && excuse(target, taskOf(target, task))),
    }),

  "task.completed": (target, { task }) => ({
    ...change(target, task, { phase: "done", problem: undefined, feedback: undefined }),
    ...(!taskOf(target, task).followUp?.probe && { stopsInARow: [] }),
  }),

  // Work that was on the branch and that a person took off is not offered to the next attempt.
  "task.reopened": (target, { task }) =>
    change(target, task, { phase: "pending", ...(taskOf(target, task).phase === "done" && { attempt: undefined }) }),

  "candidate.accepted": (target, { task }) => change(target, task, { phase: "landing", feedback: undefined }),
} satisfies Partial<Folds>;

/** To lose a race is no fault of the task's. Each loss takes another task's landing, so this cannot go on for ever. */
function excuse(target: Target, task: Task): Partial<Task> {
  const lost = target.branch.landed.length > (latestAttempt(target, task)?.landedBefore ?? Infinity);
  return lost ? { passes: Math.max(0, task.passes - 1), overtaken: task.overtaken + 1 } : {};
}

function change(target: Target, task: string, fields: Partial<Task>): Partial<Target> {
  return { tasks: amend(target.tasks, task, fields) };
}
