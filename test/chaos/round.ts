import { setTimeout } from "node:timers/promises";
import type { Teardown } from "../../cli/teardown.ts";
import { until } from "../../playground/model/steps.ts";
import { buildScenery, type Scenery } from "../../playground/scenery.ts";
import { watchedKey } from "../../src/ledger/repositories.ts";
import { raisedLimits } from "../support/raised-limits.ts";
import { Deployment } from "./deployment.ts";
import { leaks, owed } from "./judge.ts";
import type { Fault } from "./matrix.ts";
import { type Gate, type Passage, tapGitHub, tapModel, tapWebhooks, tapWorker } from "./taps.ts";
import type { Target } from "./target.ts";

/** Changes what a read of GitHub answers. */
type Spoiler = (request: NonNullable<Passage["request"]>, fresh: Response) => Promise<Response>;

const settings = {
  ...raisedLimits.env,
  FACTORY_ATTEMPTS_AT_ONCE: "30",
  FACTORY_COMPUTERS: "30",
  FACTORY_COMPUTERS_PER_ORG: "30",
  // So that any computer that stays is a leak.
  FACTORY_KEEP_SECONDS: "0",
};

/** How long an answer may take from the model to the agent, on a busy machine. */
const transitMs = 2000;
const hurryEveryMs = 10_000;
const longestWaitMs = 300_000;

/** One deployment in its scenery, with every effect of its targets passing through a gate. */
export class Round {
  readonly targets: Target[] = [];
  readonly spoilers = new Map<Target, Spoiler>();
  /** The targets for which nothing may be written now. */
  readonly sealed = new Set<Target>();
  /** Takes each line of the processes and the taps. */
  readonly note: (line: string) => void;
  /** Once Redis has lost its data, work may be repeated. */
  forgetful = false;
  /** Takes the passage that a target's fault waits for. */
  trap: Gate = ({ proceed }) => proceed();
  scenery!: Scenery;
  deployment!: Deployment;
  readonly #workers = ["worker"];

  constructor(note: Round["note"]) {
    this.note = note;
  }

  async open(fault: Fault, teardown: Teardown) {
    this.scenery = await buildScenery(teardown, raisedLimits.github);
    const { github, model, folder, env } = this.scenery;
    const { targets } = this;
    const gate: Gate = (passage) => this.#pass(passage);
    model.otherwise((prompt) => {
      const target = targets.find((one) => one.isNamedIn(prompt));
      const steps = target?.taskOfPrompt(prompt)?.steps ?? [];
      return target?.aborts ? [until(new Promise(() => {})), ...steps] : steps;
    });

    const OPENAI_BASE_URL = `${await tapModel(teardown, targets, gate, model.origin)}/v1`;
    const deployment = new Deployment({
      folder,
      env: { ...env, ...settings, OPENAI_BASE_URL },
      smallDisk: fault === "full-disk",
      onLog: (who, line) => this.note(`${who} ${line}`),
      onWorker: (worker) => tapWorker(worker, targets, gate),
    });
    this.deployment = teardown.closing(deployment);
    github.faults.intercept = tapGitHub(targets, gate);
    await deployment.startRedis();
    await Promise.all([deployment.startServer(), deployment.startWorker()]);
    github.deliverTo(await tapWebhooks(teardown, targets, gate, () => deployment.webhookUrl));
  }

  addWorker(name: string) {
    this.#workers.push(name);
    return this.deployment.startWorker(name);
  }

  folders() {
    return this.#workers.map((name) => this.deployment.dataOf(name));
  }

  /** The worker has stopped dead, so an answer that was on its way through it has finished no attempt. */
  cutOff() {
    for (const task of this.targets.flatMap(({ tasks }) => tasks)) {
      task.cutOff = true;
      const { answer } = task;
      if (answer && !answer.arrived && Date.now() - answer.at < transitMs) task.answer = undefined;
    }
  }

  /** Those that are owed nothing, and have no job. */
  async atRest(targets: Target[]) {
    const jobs = await this.deployment.jobs();
    return targets.filter((target) => owed(target).length === 0 && !jobs.some((key) => key.includes(`:${target.id}`)));
  }

  /** A trigger from before Factory knew of a repository waits for `/factory run`. */
  async untilWatched(targets: Target[]) {
    const { deployment, scenery } = this;
    const names = targets.map(({ repository }) => `${scenery.github.installationId}/${repository.id}`);
    await deployment.hurry();
    await this.wait(async () => !(await deployment.redis.zmscore(watchedKey, names)).includes(null));
  }

  settle(targets: Target[]) {
    return this.untilStalledOr(45_000, async () => (await this.atRest(targets)).length === targets.length);
  }

  /** Gives up once no receipt has been written for so long. */
  untilStalledOr(patienceMs: number, condition: () => unknown) {
    const began = Date.now();
    return this.wait(() => Date.now() - Math.max(began, this.deployment.progressAt) > patienceMs || condition());
  }

  /** A worker sweeps its own computers once a minute, which nothing can hurry. */
  untilCleared(targets: Target[]) {
    const deadline = Date.now() + 75_000;
    return this.wait(() => Date.now() > deadline || targets.every((one) => leaks(one, this).length === 0));
  }

  async wait(condition: () => unknown) {
    const began = Date.now();
    let hurriedAt = began;
    while (!(await condition()) && Date.now() - began < longestWaitMs) {
      await setTimeout(200);
      if (Date.now() - hurriedAt < hurryEveryMs) continue;
      hurriedAt = Date.now();
      await this.deployment.hurry();
    }
  }

  async #pass(passage: Passage) {
    const { target, task, effect, detail, request } = passage;
    const what = effect ?? `${request?.method} ${request?.path}`;
    this.note(`tap ${target.name} ${target.id}${task ? ` #${task.issue}` : ""}: ${what} ${detail}`);
    if (request?.writes && this.sealed.has(target)) {
      target.breaches.add(`the woken worker sent ${request.method} ${request.path}`);
    }
    if (effect === "artifact save" && task?.answer) task.answer.arrived = true;
    if (effect === "hook action" && target.effect === "PR edit") await target.pushToBranch();
    if (effect === "model request") return this.#askModel(passage);
    const answer = await this.#spring(passage);
    if (effect === "push") target.landed = true;
    return (request && this.spoilers.get(target)?.(request, answer)) ?? answer;
  }

  async #askModel(passage: Passage) {
    const { target, task } = passage;
    if (!task) {
      target.breaches.add("the model was given a follow-up");
      return passage.proceed();
    }
    if (task.answer && !this.forgetful) target.breaches.add(`the finished task #${task.issue} was run again`);
    if (target.aborts) await target.abort();
    task.cutOff = false;
    const answer = await this.#spring(passage);
    const text = await answer.clone().text();
    const finishes = text.includes("response.completed") && text.includes('"type":"message"');
    if (finishes && !task.cutOff) task.answer = { at: Date.now(), arrived: false };
    return answer;
  }

  #spring(passage: Passage) {
    const { target, effect, detail, proceed } = passage;
    if (!target.awaits(effect, detail)) return proceed();
    target.armed = false;
    this.note(`trap ${target}`);
    return this.trap(passage);
  }
}
