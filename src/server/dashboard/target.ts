import { LRUCache } from "lru-cache";
import { type Moment, timelineOf } from "../../core/audit/timeline.ts";
import { liveAttempts } from "../../core/lookup.ts";
import { verdictOf } from "../../core/proof.ts";
import { troubles } from "../../core/stage.ts";
import type { Target } from "../../core/state.ts";
import { summaryOf } from "../../core/summary.ts";
import { explained } from "../../core/views/problems.ts";
import { liveSubject } from "../../ledger/live.ts";
import { AttemptRows } from "./attempts.ts";
import { asShown } from "./board.ts";
import { draw } from "./drawing.ts";
import type { Page, Sources } from "./sources.ts";
import { isDrawable, nameOf, taskRows } from "./tasks.ts";

const most = { moments: 200, proofs: 10 };

export class TargetPages {
  readonly #ledger: Sources["ledger"];
  readonly #attempts: AttemptRows;
  /** Output changes a page far more often than receipts do. */
  readonly #timelines = new LRUCache<string, Moment[]>({ max: 20 });

  constructor(sources: Sources) {
    this.#ledger = sources.ledger;
    this.#attempts = new AttemptRows(sources);
  }

  /** `attempt` is one whose output and diff are wanted, however old it is. */
  async page(id: string, attempt: string | undefined): Promise<Page | undefined> {
    const target = await this.#ledger.read(id);
    // A damaged target has no state either. Its receipts throw, and so name the first bad link.
    if (!target) return void (await this.#ledger.receipts(id));
    const [attempts, moments] = await Promise.all([this.#attempts.of(target, attempt), this.#timeline(target)]);
    const tasks = taskRows(target);
    const proofs = Object.values(target.proofs).toReversed().slice(0, most.proofs);
    const values = {
      target: asShown(summaryOf(target, 0)),
      problems: problemsOf(target),
      tasks,
      drawing: isDrawable(target, tasks) ? draw(tasks) : null,
      attempts,
      proofs: proofs.map((proof) => ({
        ...proof,
        verdict: verdictOf(proof),
        head: proof.commit === target.branch.head,
      })),
      moments: moments
        .slice(-most.moments)
        .map((moment) => ({ ...moment, words: moment.type.replaceAll(/[._]/g, " "), about: subjectOf(target, moment) }))
        .reverse(),
      earlier: Math.max(0, moments.length - most.moments),
    };
    return { template: "target", values, subjects: [id, ...liveAttempts(target).map((live) => liveSubject(live.id))] };
  }

  async #timeline({ id, foundAt, version }: Target): Promise<Moment[]> {
    const key = `${id} ${foundAt} ${version}`;
    const moments = this.#timelines.get(key) ?? timelineOf(await this.#ledger.receipts(id));
    this.#timelines.set(key, moments);
    return moments;
  }
}

function problemsOf(target: Target): object[] {
  const { run } = target;
  if (run.status === "stopped") return [explained(run.problem)];
  return run.status === "running" ? troubles(target).map(({ at, problem }) => ({ at, ...explained(problem) })) : [];
}

/** A task's name for a task or an attempt, and a commit's short form. */
function subjectOf({ tasks, attempts }: Target, { about }: Moment): string | null {
  if (!about) return null;
  const task = tasks[attempts[about]?.task ?? about];
  return task ? nameOf(task) : about.replace(/^([\da-f]{7})[\da-f]{33,}$/, "$1");
}
