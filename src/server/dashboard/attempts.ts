import { stripVTControlCharacters } from "node:util";
import { LRUCache } from "lru-cache";
import { liveAttempts, resultOf, titleOfTask } from "../../core/lookup.ts";
import type { Attempt, Target } from "../../core/state.ts";
import { explained } from "../../core/views/problems.ts";
import { patchName } from "../../steps/shelf.ts";
import { tail } from "../../text/quote.ts";
import type { Secrets } from "../../text/secrets.ts";
import { type Diff, readDiff } from "./diff.ts";
import type { Sources } from "./sources.ts";
import { nameOf } from "./tasks.ts";

const outputLength = 40_000;
/** How many attempts, of the live and of the ended, come with their output and diff unasked. */
const filled = { live: 10, ended: 5 };

interface Traces {
  output: string;
  diff?: Diff;
}

/** A target's attempts, newest first. */
export class AttemptRows {
  readonly #sources: Sources;
  readonly #heard = new LRUCache<string, { cursor: string | undefined; output: string }>({ max: 100 });
  /** What an ended attempt left does not change, but retention may remove it. */
  readonly #stored = new LRUCache<string, Traces, Attempt>({
    max: 100,
    ttl: 600_000,
    fetchMethod: (_id, _stale, { context }) => this.#load(context),
    ignoreFetchAbort: true,
  });

  constructor(sources: Sources) {
    this.#sources = sources;
  }

  of(target: Target, asked: string | undefined): Promise<object[]> {
    const all = Object.values(target.attempts).toReversed();
    const live = liveAttempts(target);
    const working = all.filter((attempt) => live.includes(attempt) && attempt.admittedAt).slice(0, filled.live);
    const ended = all.filter(({ ending }) => ending).slice(0, filled.ended);
    return Promise.all(
      all.map(async (attempt, index) => {
        const wanted = attempt.id === asked || working.includes(attempt) || ended.includes(attempt);
        return {
          ...describe(target, attempt, live.includes(attempt)),
          open: attempt.id === asked || live.includes(attempt) || index === 0,
          traces: wanted ? await this.#traces(attempt) : null,
        };
      }),
    );
  }

  async #traces(attempt: Attempt): Promise<Traces | undefined> {
    if (attempt.ending) return this.#stored.fetch(attempt.id, { context: attempt });
    const known = this.#heard.get(attempt.id);
    const entries = await this.#sources.live.since(attempt.id, known?.cursor);
    const news = plain(entries.map(({ text }) => text).join(""), this.#sources.secrets);
    const output = tail((known?.output ?? "") + news, outputLength);
    this.#heard.set(attempt.id, { cursor: entries.at(-1)?.cursor ?? known?.cursor, output });
    return { output };
  }

  async #load({ id, change }: Attempt): Promise<Traces> {
    const { artifacts, secrets } = this.#sources;
    const [log, patch] = await Promise.all([
      artifacts.load(id, "agent.log"),
      change?.paths ? artifacts.load(id, patchName) : undefined,
    ]);
    // No character takes more than four bytes.
    const output = tail(plain(new TextDecoder().decode(log?.subarray(-4 * outputLength)), secrets), outputLength);
    return { output, diff: patch && readDiff(patch, secrets) };
  }
}

function describe(target: Target, attempt: Attempt, live: boolean): object {
  const { id, agent, usage, admittedAt, endedAt, ending, change } = attempt;
  // A follow-up that was withdrawn has left the tasks.
  const task = target.tasks[attempt.task];
  return {
    id,
    agent,
    usage,
    live,
    name: task ? nameOf(task) : attempt.task,
    title: task ? titleOfTask(target, task) : "Withdrawn",
    state: stateOf(attempt, live),
    ms: admittedAt && (endedAt || live) ? (endedAt ?? Date.now()) - admittedAt : null,
    summary: ending?.kind === "reported" ? ending.report.summary : resultOf(attempt)?.summary,
    problem: ending?.kind === "failed" ? explained(ending.problem) : null,
    paths: change?.paths ?? 0,
  };
}

function stateOf({ ending, admittedAt, base }: Attempt, live: boolean): string {
  if (ending?.kind === "finished") return ending.result.outcome === "approved" ? "finished" : ending.result.outcome;
  if (ending) return ending.kind;
  if (!live) return "stopped";
  if (!admittedAt) return "queued";
  return base ? "working" : "preparing";
}

/** Output is stored redacted, but a colour within a secret, as grep puts there, hides it from that search. */
function plain(output: string, secrets: Secrets): string {
  const text = stripVTControlCharacters(output).replaceAll("\0", "");
  return text === output ? text : secrets.redact(text);
}
