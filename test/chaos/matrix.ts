import { createHash } from "node:crypto";

export const effects = [
  "webhook intake",
  "snapshot read",
  "token mint",
  "fetch",
  "comment create",
  "reaction",
  "computer create",
  "setup",
  "model request",
  "artifact save",
  "computer release",
  "receipt append",
  "checks",
  "push",
  "PR create",
  "check run",
  "PR edit",
  "PR mark ready",
  "comment edit",
  "hook action",
] as const;
export type Effect = (typeof effects)[number];

const apiWrites: Effect[] = [
  "comment create",
  "reaction",
  "PR create",
  "check run",
  "PR edit",
  "PR mark ready",
  "comment edit",
  "hook action",
];
const onGitHub: Effect[] = ["snapshot read", "token mint", "fetch", "push", ...apiWrites];
export const inComputer: Effect[] = [
  "computer create",
  "setup",
  "model request",
  "artifact save",
  "computer release",
  "checks",
];

/** Each fault, and the effects that it can happen to. Those that wait longest come first. */
const reach = {
  freeze: effects,
  "redis-empty": effects,
  "full-disk": ["fetch", "push", ...inComputer],
  vanish: inComputer,
  "kill-before": effects,
  "kill-after": effects,
  "redis-restart": effects,
  expired: onGitHub,
  "502-after": ["webhook intake", "receipt append", ...onGitHub],
  "403-limit": onGitHub,
  "429-limit": ["model request", ...onGitHub],
  stale: ["snapshot read", "comment create", "PR create", "check run", "PR edit", "hook action"],
  drop: ["model request"],
} satisfies Record<string, readonly Effect[]>;
export type Fault = keyof typeof reach;
export const faults = Object.keys(reach) as Fault[];

export interface Cell {
  fault: Fault;
  effect: Effect;
}

export function cellsOf(chosen: readonly Fault[], among: readonly Effect[] = effects): Cell[] {
  return chosen.flatMap((fault) =>
    reach[fault].filter((effect) => among.includes(effect)).map((effect) => ({ fault, effect })),
  );
}

export function countIn(all: Cell[], { fault, effect }: Cell) {
  return all.filter((one) => one.fault === fault && one.effect === effect).length;
}

/** Every cell once, and then cells at random until there are enough. */
export function plan(cells: Cell[], targets: number, dice: Dice): Cell[] {
  // Only one mint can be held at a time.
  const others = cells.filter(({ effect }) => effect !== "token mint");
  const again = () => dice.pick(others.length > 0 ? others : cells);
  return [...cells, ...Array.from({ length: Math.max(0, targets - cells.length) }, again)];
}

/** A Markdown table of how many targets each fault was seen to hit at each effect. A dash does not apply. */
export function table(cells: Cell[], hit: Cell[]) {
  const columns = faults.filter((fault) => cells.some((cell) => cell.fault === fault));
  const rows = effects.map((effect) => [
    effect,
    ...columns.map((fault) => (countIn(cells, { fault, effect }) ? countIn(hit, { fault, effect }) : "-")),
  ]);
  const head = ["Effect", ...columns];
  return [head, head.map(() => "---"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n");
}

export class Dice {
  readonly #seed: string;
  #throws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  pick<T>(among: readonly T[]): T {
    return among[this.#below(among.length)] as T;
  }

  chance(percent: number) {
    return this.#below(100) < percent;
  }

  #below(bound: number) {
    const digest = createHash("sha256")
      .update(`${this.#seed} ${this.#throws++}`)
      .digest();
    return digest.readUInt32BE() % bound;
  }
}
