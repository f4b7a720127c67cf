import { EventEmitter, once } from "node:events";
import { liveAttempts } from "../../src/core/lookup.ts";
import { Fault } from "../../src/core/problem.ts";
import type { Attempt, Target } from "../../src/core/state.ts";
import { liveSubject } from "../../src/ledger/live.ts";
import { Signals } from "../../src/ledger/signals.ts";
import { Streams } from "../../src/ledger/streams.ts";
import { artifactsOf } from "../artifacts.ts";
import { nameOf } from "../name.ts";
import { outcomeOf } from "../run/outcome.ts";
import type { Desk, Format } from "./desk.ts";
import { findTarget } from "./find.ts";
import { readTarget } from "./read.ts";
import { Tail } from "./tail.ts";

interface Options extends Format {
  follow?: boolean;
  attempt?: string;
}

/** Prints what the target's agents did and said. It gives 1 if a log that should exist was not found. */
export async function logs(desk: Desk, typed: string, { follow, attempt: only, json }: Options): Promise<number> {
  const row = await findTarget(desk, typed);
  const artifacts = await artifactsOf(desk.config);
  const streams = new Streams(desk.redis, artifacts);
  const tail = new Tail(desk, artifacts, { json });
  const news = follow ? await listen(desk) : undefined;

  news?.watch(row.id);
  for (;;) {
    // Before the reads, so that nothing falls between them and the wait.
    const woken = news?.next();
    const target = await readTarget(streams, row);
    const attempts = chosen(target, only);
    for (const attempt of attempts) {
      news?.watch(liveSubject(attempt.id));
      if (!(await tail.catchUp(attempt))) return 0;
    }
    if (!woken || rests(target) || (only && attempts[0]?.ending)) break;
    await woken;
  }
  if (tail.isEmpty && !tail.hasGaps) desk.warn(`No agent has written anything for ${nameOf(row)}.`);
  return tail.hasGaps ? 1 : 0;
}

function chosen({ attempts, place }: Target, only: string | undefined): Attempt[] {
  const all = Object.values(attempts);
  if (only === undefined) return all;
  const attempt = all.find(({ id }, n) => [id, `${n + 1}`].includes(only.trim()));
  if (!attempt) throw new Fault("argument_invalid", `--attempt: ${nameOf(place)} has no attempt ${only}.`);
  return [attempt];
}

function rests(target: Target): boolean {
  return liveAttempts(target).length === 0 && outcomeOf(target, Date.now()) !== undefined;
}

/** One wait for any of a growing set of subjects. */
async function listen({ redis, teardown }: Desk): Promise<{ watch(subject: string): void; next(): Promise<unknown> }> {
  const subscriber = redis.duplicate().on("error", () => {});
  teardown.add(() => subscriber.disconnect());
  const signals = await Signals.overhear(subscriber);
  const bell = new EventEmitter();
  const watched = new Set<string>();
  return {
    watch(subject): void {
      if (!watched.has(subject)) signals.watch(subject, () => bell.emit("rung"));
      watched.add(subject);
    },
    next: () => once(bell, "rung"),
  };
}
