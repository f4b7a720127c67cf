import { isDeepStrictEqual } from "node:util";
import { due } from "../../src/core/due.ts";
import { evolve } from "../../src/core/evolve.ts";
import type { Receipt } from "../../src/core/receipt.ts";
import type { Target } from "../../src/core/state.ts";
import { Dice } from "./dice.ts";
import { begin, type History, moves } from "./history.ts";
import { advance } from "./jobs/worker.ts";
import { withinBounds } from "./promises/bounds.ts";
import { loopsAreCapped } from "./promises/caps.ts";
import { eachOnce } from "./promises/once.ts";
import { readyIsProven } from "./promises/proven.ts";
import { stopIsFinal } from "./promises/stops.ts";
import { saysWhy } from "./promises/told.ts";
import { broken } from "./promises/watcher.ts";
import { workIsKept } from "./promises/work.ts";
import { onlyWriters } from "./promises/writers.ts";
import type { World } from "./world.ts";

const promises = [onlyWriters, withinBounds, readyIsProven, eachOnce, workIsKept, stopIsFinal, loopsAreCapped, saysWhy];

/** Several times what the longest honest history needs. */
const mostSteps = 5000;

/** Plays one history to its end, and throws if it breaks a promise. */
export function play(world: World, history: History) {
  world.watchers = promises.map((watch) => watch(world));
  world.dice = new Dice(history.outset);
  begin(world, history);
  for (const [move, seed] of history.moves) {
    world.dice = new Dice(seed);
    moves[move][1](world);
  }
  settle(world);
  for (const watcher of world.watchers) watcher.rested?.();
  checkReplay(world);
}

/** People and faults leave off, and the watchdog sweeps until a sweep finds nothing. */
function settle(world: World) {
  const { github, queue, receipts } = world;
  world.replica = undefined;
  let steps = 0;
  for (let written = -1; written < receipts.length;) {
    written = receipts.length;
    github.now += 60_000;
    world.sweep();
    for (let entry = world.nextJob(); queue.all.length > 0; entry = world.nextJob()) {
      if (++steps > mostSteps) broken(9, "the target never comes to rest");
      if (entry) advance(world, entry);
      else github.now = Math.min(...queue.all.map(({ job }) => ("at" in job ? job.at : Infinity)));
    }
  }
  const [job] = world.target ? due(world.target, github.now) : [];
  if (job) broken(9, `a ${job.kind} job is due for ever, and does nothing`);
}

function checkReplay({ receipts, target }: World) {
  const stored: Receipt[] = JSON.parse(JSON.stringify(receipts));
  const replayed = stored.reduce<Target | undefined>(evolve, undefined);
  const [was, is] = JSON.parse(JSON.stringify([target, replayed]));
  if (!isDeepStrictEqual(was, is)) throw new Error("replay: the stored receipts give another state");
}
