import * as fc from "fast-check";
import { Settings } from "../../src/core/settings.ts";
import type { Temper } from "./agent.ts";
import { faults } from "./faults.ts";
import { advance } from "./jobs/worker.ts";
import { onCode, onIssues } from "./people.ts";
import type { World } from "./world.ts";

/** A person's act takes time, its webhook may be lost, and GitHub's next answer may not show it yet. */
function act(deed: (world: World) => void) {
  return (world: World) => {
    const { github, dice } = world;
    github.now += dice.pick(0, 300, 1000, 2000);
    world.replica = dice.oneIn(8) ? { snapshot: github.snapshot(), until: github.now + 5000 } : undefined;
    deed(world);
    if (!dice.oneIn(5)) world.lookAgain();
  };
}

/** The jobs go on for some steps, in any order. */
function work(world: World) {
  for (let steps = world.dice.pick(1, 2, 4, 8, 16, 24); steps > 0; steps--) {
    const entry = world.nextJob();
    if (!entry) return;
    advance(world, entry);
  }
}

function wait({ github, dice }: World) {
  github.now += dice.pick(1000, 6000, 40_000);
}

function editSettings({ github, dice }: World) {
  const hooks = {
    "task:landed": [{ comment: "Landed" }],
    "pull-request:ready": [{ comment: "Ready" }, { agent: "Tidy up" }, { comment: "Tidied" }],
    "run:failed": [{ comment: "Failed" }],
  };
  const limits = { tasksAtOnce: dice.pick(1, 2, 5, 5) };
  const order = dice.pick("auto", "auto", "graph", "sequence");
  github.settings = { settings: Settings.parse({ order, limits, hooks: dice.oneIn(3) ? hooks : {} }) };
}

function breakSettings({ github }: World) {
  github.settings = { problem: { code: "settings_invalid" } };
}

/** Each move, and how often it is made. */
export const moves = {
  work: [150, work],
  wait: [6, wait],
  sweep: [4, (world: World) => world.sweep()],

  kill: [14, faults.kill],
  lose: [3, faults.lose],
  giveUp: [2, faults.giveUp],
  repeat: [6, faults.repeat],

  delegate: [5, act(onIssues.delegate)],
  label: [2, act(onIssues.label)],
  unlabel: [1, act(onIssues.unlabel)],
  assign: [1, act(onIssues.assign)],
  close: [1, act(onIssues.close)],
  edit: [4, act(onIssues.edit)],
  attach: [2, act(onIssues.attach)],
  changeSubIssue: [4, act(onIssues.changeSubIssue)],
  closeBlocker: [1, act(onIssues.closeBlocker)],
  comment: [3, act(onIssues.comment)],
  run: [6, act(onIssues.run)],
  abort: [3, act(onIssues.abort)],
  steer: [2, act(onIssues.steer)],
  status: [1, act(onIssues.status)],

  push: [3, act(onCode.push)],
  revert: [2, act(onCode.revert)],
  reset: [2, act(onCode.reset)],
  moveBase: [3, act(onCode.moveBase)],
  closePull: [2, act(onCode.closePull)],
  merge: [2, act(onCode.merge)],
  review: [3, act(onCode.review)],
  failCi: [2, act(onCode.failCi)],
  editSettings: [2, act(editSettings)],
  breakSettings: [1, act(breakSettings)],
} satisfies Record<string, [number, (world: World) => void]>;

type Move = keyof typeof moves;

export interface History {
  /** Seeds the dice for the sub-issues and the settings. */
  outset: number;
  subIssues: number;
  temper: Temper;
  hasChecks: boolean;
  ciAlwaysFails: boolean;
  /** Each with the seed of its dice. */
  moves: [Move, number][];
}

function weighted<T>(...choices: [T, number][]) {
  return fc.noBias(fc.constantFrom(...choices.flatMap(([choice, weight]) => Array<T>(weight).fill(choice))));
}

const seed = fc.noShrink(fc.noBias(fc.nat()));
const move = weighted(...Object.entries(moves).map(([name, [weight]]): [Move, number] => [name as Move, weight]));

export const histories: fc.Arbitrary<History> = fc.record({
  outset: seed,
  subIssues: weighted([0, 3], [1, 1], [2, 2], [3, 2], [4, 1], [5, 1]),
  temper: weighted<Temper>(["able", 12], ["erratic", 10], ["stubborn", 1], ["limited", 1]),
  hasChecks: weighted([true, 7], [false, 1]),
  ciAlwaysFails: weighted([false, 11], [true, 1]),
  moves: fc.noBias(fc.array(fc.tuple(move, seed), { maxLength: 80, size: "max" })),
});

/** An issue with its graph and settings, which a writer hands to Factory. */
export function begin(world: World, { subIssues, temper, hasChecks, ciAlwaysFails }: History) {
  Object.assign(world, { temper, hasChecks });
  world.github.ciAlwaysFails = ciAlwaysFails;
  editSettings(world);
  for (let count = 0; count < subIssues; count++) onIssues.attach(world);
  world.github.now += 1000;
  moves.delegate[1](world);
}
