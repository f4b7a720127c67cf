import type { Job } from "../../../src/core/job.ts";
import { liveAttempts, taskOf } from "../../../src/core/lookup.ts";
import type { Attempt, Target } from "../../../src/core/state.ts";
import { steersFor, unheard } from "../../../src/core/steers.ts";
import { noUsage } from "../../../src/core/usage.ts";
import { finished, leaving } from "../../core/story.ts";
import { converse, type Work } from "../agent.ts";
import type { Steps } from "../queue.ts";
import type { World } from "../world.ts";

/** As `jobs/attempt.ts`: it looks in the store, and it stores before it writes the receipt. */
export function* attempt(world: World, job: Job<"attempt">): Steps {
  const { target, shelf } = world;
  const live = target && liveAttempts(target).find(({ id }) => id === job.attempt);
  if (!target || !live) return;
  yield;

  const work = shelf.get(live.id) ?? merge(world, target, live) ?? (yield* runAgent(world, live));
  shelf.set(live.id, work);
  yield;

  const { ending, file, on } = work;
  const left = file !== undefined || ending.kind === "finished";
  const change = left ? { base: on?.sha ?? "base", tree: live.id, paths: file === undefined ? 0 : 1 } : undefined;
  const remains = { change, usage: noUsage, refusedHosts: [], keptUntil: undefined };
  world.apply({ type: "attempt.end", attempt: live.id, ending, ...remains });
}

/** The first pass of a merge is git's. */
function merge({ github: { git } }: World, target: Target, { task, after }: Attempt): Work | undefined {
  const theirs = git.bases.find(({ sha }) => sha === taskOf(target, task).followUp?.merges);
  if (!theirs || after) return undefined;
  const conflicts = git.head && git.conflicts(git.head, theirs);
  const ending = conflicts ? finished("changes_requested", leaving("Resolve it")) : finished("approved");
  return { task, ending, on: git.head, file: 9, heard: [] };
}

function* runAgent(world: World, { id: attempt, task }: Attempt): Steps<Work> {
  const on = world.github.git.head;
  const aborted: Work = { task, ending: { kind: "aborted" }, on, heard: [] };
  if (!world.apply({ type: "attempt.admit", attempt })) return aborted;
  yield;

  const target = world.apply({ type: "attempt.start", attempt, base: on?.sha ?? "base", prompt: "deliver-v1" });
  const started = target?.attempts[attempt];
  if (!target || !started) return aborted;
  for (const watcher of world.watchers) watcher.prompted?.(target, started);
  const heard = steersFor(target, started).map(({ id }) => id);
  yield;

  // A signal may come too late, for a steer as for a stop.
  const now = world.target ?? target;
  const current = now.attempts[attempt] ?? started;
  if (current.cancelled && !world.dice.oneIn(3)) return { ...aborted, file: 0 };
  for (const { id: steer } of world.dice.oneIn(3) ? [] : unheard(now, current)) {
    heard.push(steer);
    world.apply({ type: "steer.deliver", attempt, steer });
  }
  return { task, on, heard, ...converse(world) };
}
