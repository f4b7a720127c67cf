import { agentOf } from "../agent-choice.ts";
import { attemptId } from "../attempt-id.ts";
import { probeOf } from "../inquiry/inquiry.ts";
import { limits } from "../limits.ts";
import { latestAttempt, liveAttempts, resultOf, tasksOf } from "../lookup.ts";
import { explain } from "../problem.ts";
import type { Fact } from "../receipt.ts";
import { routeOf } from "../route.ts";
import { tasksThatAre } from "../standing.ts";
import type { Running, Target, Task } from "../state.ts";

export function holdSpentTasks(target: Target): Fact[] {
  return startable(target)
    .filter(({ passes }) => passes >= target.settings.limits.passesPerTask)
    .map((task) => ({
      type: "task.held",
      task: task.id,
      problem: { code: "passes_spent", detail: lastWord(target, task) },
    }));
}

export function queueAttempts(target: Target): Fact[] {
  const { run, settings } = target;
  const live = liveAttempts(target).filter((attempt) => !probeOf(target, attempt));
  const room = Math.max(0, settings.limits.tasksAtOnce - live.length);
  const tasks = takeTurns(target, startable(target)).slice(0, room);
  if (run.status !== "running" || tasks.length === 0) return [];

  const left = allowance(target, run) - run.attemptsMade;
  if (left <= 0) return [{ type: "run.blocked", problem: { code: "attempts_spent" } }];
  return queue(target, tasks.slice(0, left));
}

export function queue(target: Target, tasks: Task[]): Fact[] {
  const made = Object.keys(target.attempts).length;
  return tasks.map((task, index) => {
    const agent = agentOf(target, task);
    const attempt = attemptId(target, made + index + 1, agent);
    return {
      type: "attempt.queued",
      task: task.id,
      attempt,
      agent,
      route: routeOf(agent, target.settings.workerLabels),
    };
  });
}

function startable(target: Target): Task[] {
  if (target.run.status !== "running" || target.settingsProblem || target.block) return [];
  return tasksThatAre(target, "ready").filter(({ phase }) => phase === "pending");
}

/** Tasks that keep conflicting go one at a time, since only one of them could land. */
function takeTurns(target: Target, tasks: Task[]): Task[] {
  const rivals = tasksThatAre(target, "ready").filter(({ overtaken }) => overtaken >= limits.racesPerTask);
  const next = rivals.find(({ phase }) => phase !== "pending") ?? rivals[0];
  return tasks.filter((task) => task === next || !rivals.includes(task));
}

/** Tasks that came after a writer last asked do not raise it, so nothing that adds tasks can loop. */
function allowance(target: Target, { startedAt }: Running): number {
  const asked = tasksOf(target).filter(({ addedAt }) => addedAt <= startedAt);
  return Math.max(limits.attemptsPerTarget, limits.attemptsPerTask * asked.length);
}

function lastWord(target: Target, task: Task): string | undefined {
  const { feedback } = task;
  if (!feedback) return resultOf(latestAttempt(target, task))?.handoff;
  return [explain(feedback.code).cause, feedback.detail].filter(Boolean).join("\n\n");
}
