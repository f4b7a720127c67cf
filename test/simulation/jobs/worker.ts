import type { Job } from "../../../src/core/job.ts";
import type { Entry, Steps } from "../queue.ts";
import type { World } from "../world.ts";
import { attempt } from "./attempt.ts";
import { hook, mirror } from "./mirror.ts";
import { publish } from "./publish.ts";
import { command, reconcile } from "./readers.ts";

/** Takes one job one step on, and then checks the promises. */
export function advance(world: World, entry: Entry) {
  entry.steps ??= stepsOf(world, entry.job);
  world.github.now += 20;
  if (entry.steps.next().done) world.queue.remove(entry);
  for (const watcher of world.watchers) watcher.stepped?.();
}

function* stepsOf(world: World, job: Job): Steps {
  switch (job.kind) {
    case "reconcile":
      return yield* reconcile(world);
    case "command":
      return yield* command(world, job);
    case "attempt":
      return yield* attempt(world, job);
    case "publish":
      return yield* publish(world, job);
    case "mirror":
      return yield* mirror(world);
    case "hook":
      return yield* hook(world);
    case "timer":
      return void world.apply({ type: "tick" });
    case "audit": {
      const head = world.target?.version ?? 0;
      yield;
      return void world.apply({ type: "audit.finish", head });
    }
    default:
      throw new Error(`The simulation has no ${job.kind} job`);
  }
}
