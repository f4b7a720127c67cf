import { Teardown } from "../../cli/teardown.ts";
import { judge, owed } from "./judge.ts";
import { type Cell, countIn, Dice, effects, type Fault } from "./matrix.ts";
import { mishaps } from "./mishaps.ts";
import { Round } from "./round.ts";
import { strikes } from "./strikes.ts";
import { badGateway } from "./taps.ts";
import { Target } from "./target.ts";

export interface Verdict {
  targets: Target[];
  failures: string[];
}

interface Options {
  seed: string;
  /** How many of a hundred targets are graphs. */
  graphs: number;
  note?: Round["note"];
}

const targetsAtOnce = 14;
/** A cell whose fault did not fire gets a new target, this many times. */
const secondChances = 2;
/** A target that has not reached its effect after this long without a receipt never will. */
const patienceMs = 30_000;

/** Runs one fault's cells in a deployment of their own, a target for each, and judges them all. */
export async function trial(
  fault: Fault,
  planned: Cell[],
  { seed, graphs, note = () => {} }: Options,
): Promise<Verdict> {
  const [teardown, round, dice] = [new Teardown(), new Round(note), new Dice(`${seed} ${fault}`)];
  const { targets } = round;
  const failures: string[] = [];
  try {
    await round.open(fault, teardown);
    let waves = 0;
    let left = planned;
    for (let chance = 0; chance <= secondChances && left.length > 0; chance++) {
      for (const cells of inWaves(left)) {
        const wave = cells.map((cell, n) => new Target(cell, targets.length + n + 1, dice, graphs));
        await runWave(round, fault, ++waves, wave);
      }
      const hit = targets.filter(({ fired }) => fired);
      left = [...new Set(left)].filter((cell) => countIn(hit, cell) === 0);
    }
    await round.untilCleared(targets);
    for (const target of targets) {
      failures.push(...(await judge(target, round)).map((failure) => `${target}: ${failure}`));
    }
    failures.push(...round.deployment.crashed().map(([name]) => `${fault}: the ${name} crashed`));
    failures.push(...round.scenery.github.unknownRoutes.map((route) => `${fault}: Factory called ${route}`));
  } catch (error) {
    failures.push(`${fault}: ${(error as Error).stack}`);
  } finally {
    await teardown.run();
  }
  return { targets, failures };
}

/** Effects that come close together in a run share a wave, so that none is held for long. */
function inWaves(cells: Cell[]) {
  const sorted = cells.toSorted((a, b) => effects.indexOf(a.effect) - effects.indexOf(b.effect));
  const count = Math.ceil(cells.length / targetsAtOnce);
  const size = Math.ceil(cells.length / count);
  return Array.from({ length: count }, (_, n) => sorted.slice(n * size, (n + 1) * size));
}

async function runWave(round: Round, fault: Fault, number: number, targets: Target[]) {
  await Promise.all(targets.map((target) => target.prepare(round.scenery)));
  round.targets.push(...targets);
  await round.untilWatched(targets);
  const mishap = mishaps[fault];
  if (mishap) {
    round.trap = (passage) => mishap(passage, round);
    await Promise.all(targets.map((target) => target.start()));
  } else {
    await holdAndStrike(round, fault, number, targets);
  }
  await round.settle(targets);
  for (const target of targets) round.note(`so far ${target}: ${(await judge(target, round)).join("; ") || "good"}`);
}

/** Holds each target at its effect, and strikes once they all are. */
async function holdAndStrike(round: Round, fault: Fault, number: number, targets: Target[]) {
  const held = new Set<Target>();
  let end: (goOn: boolean) => void = () => {};
  const ended = new Promise<boolean>((resolve) => {
    end = resolve;
  });

  round.trap = async ({ target, proceed }) => {
    const answer = sideOf(target) === "after" ? await proceed() : undefined;
    if (answer?.ok !== false) held.add(target);
    return (await ended) ? (answer ?? proceed()) : badGateway();
  };
  // A worker mints one token at a time, so a mint that was held first would keep the others from their effects.
  for (const minting of [false, true]) {
    const some = targets.filter(({ effect }) => minting === (effect === "token mint"));
    await Promise.all(some.map((target) => target.start()));
    await round.untilStalledOr(patienceMs, () => some.every((one) => held.has(one) || owed(one).length === 0));
  }

  for (const target of targets) Object.assign(target, { armed: false, fired: held.has(target) });
  round.trap = ({ proceed }) => proceed();
  const intake = [...held].some(({ effect }) => effect === "webhook intake");
  const busy = intake ? ["worker", "server"] : ["worker"];
  round.note(`strike ${fault}, with ${held.size} of ${targets.length} held`);
  await strikes[fault]?.({ number, targets, busy, release: () => end(true), abandon: () => end(false) }, round);
}

function sideOf({ fault, side }: Target) {
  // What a frozen worker has sent arrives, and its answer waits for it.
  if (fault === "kill-after" || fault === "freeze") return "after";
  return fault === "kill-before" || fault === "full-disk" ? "before" : side;
}
