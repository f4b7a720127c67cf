import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { epochKey } from "../../src/ledger/repositories.ts";
import { computersOf, owed } from "./judge.ts";
import type { Fault } from "./matrix.ts";
import type { Round } from "./round.ts";
import type { Target } from "./target.ts";

/** The targets that run together, of which some are held at their effects. */
interface Wave {
  number: number;
  targets: Target[];
  /** The names of the processes that are in the middle of those effects. */
  busy: string[];
  /** Lets the held effects go on. */
  release(): void;
  /** For processes that have died: what they had not done never happens. */
  abandon(): void;
}

/** A fault that befalls the whole deployment, so one counts for every target that is held at that moment. */
type Strike = (wave: Wave, round: Round) => Promise<void>;

/** A job's lock, and the two checks after which another worker has the job. */
const takeoverMs = 13_000;
/** After a minute the others give a worker up, and with it whatever only its computers have. */
const longestFreezeMs = 40_000;

export const strikes: Partial<Record<Fault, Strike>> = {
  "kill-before": kill,
  "kill-after": kill,

  async freeze({ number, targets, busy, release }, round) {
    const { deployment } = round;
    const relief = `relief-${number}`;
    const wakeBy = Date.now() + longestFreezeMs;
    for (const name of busy) deployment.signal(name, "SIGSTOP");
    round.cutOff();
    release();
    await Promise.all([setTimeout(takeoverMs), round.addWorker(relief)]);
    deployment.signal("server", "SIGCONT");

    // An attempt whose computer is the frozen worker's waits for it. The rest are the other worker's to finish.
    const free = targets.filter((target) => computersOf(target, [deployment.dataOf()]).every(isCheck));
    await round.wait(async () => Date.now() > wakeBy || (await round.atRest(free)).length === free.length);
    const finished = await round.atRest(free);
    for (const target of finished) round.sealed.add(target);
    round.note(`waking the worker, after another finished ${finished.length} of its targets`);
    deployment.signal("worker", "SIGCONT");
    await Promise.all([round.settle(targets), setTimeout(5000)]);
    round.sealed.clear();
    await round.untilCleared(targets);
    await deployment.stop(relief);
  },

  async "redis-restart"({ release }, { deployment }) {
    await deployment.kill("redis");
    release();
    await setTimeout(2000);
    await deployment.startRedis();
  },

  async "redis-empty"({ number, targets, release }, round) {
    const { deployment } = round;
    round.forgetful = true;
    if (number % 2) {
      await deployment.redis.flushall();
    } else {
      await deployment.kill("redis");
      deployment.deleteRedisData();
      await deployment.startRedis();
    }
    release();
    await deployment.hurry();
    while (!(await deployment.redis.exists(epochKey))) await setTimeout(200);
    await setTimeout(3000);
    // What was asked before Redis's data began is not acted on, so a person who still waits asks again.
    for (const target of targets) target.commands = [];
    for (const target of targets) if (owed(target).length > 0) await target.say("/factory run");
  },

  async "full-disk"({ release }, { deployment }) {
    const ballast = join(deployment.dataOf(), "ballast");
    fill(ballast);
    release();
    // Whatever the worker frees is taken at once.
    for (let n = 0; n < 100; n++) await setTimeout(50).then(() => fill(ballast));
    rmSync(ballast);
  },
};

async function kill({ busy, abandon }: Wave, round: Round) {
  const { deployment } = round;
  await Promise.all(busy.map((name) => deployment.kill(name)));
  round.cutOff();
  abandon();
  await Promise.all(busy.map((name) => (name === "server" ? deployment.startServer() : deployment.startWorker())));
}

function isCheck(path: string) {
  return path.includes("/check-");
}

const block = Buffer.alloc(2 ** 20);

function fill(path: string) {
  try {
    for (;;) appendFileSync(path, block);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOSPC") throw error;
  }
}
