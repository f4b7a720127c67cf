import { existsSync, readdirSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { layoutAt } from "../../src/computers/local/layout.ts";
import { endSandbox } from "../../src/computers/local/sandbox-id.ts";
import { computersOf } from "./judge.ts";
import type { Fault } from "./matrix.ts";
import type { Round } from "./round.ts";
import { badGateway, type Passage } from "./taps.ts";

/** A fault that befalls one passage. It marks the target as fired once it has really happened. */
type Mishap = (passage: Passage, round: Round) => Promise<Response>;

/** How far GitHub's reads trail a write. */
const lagMs = 3000;

export const mishaps: Partial<Record<Fault, Mishap>> = {
  async "502-after"({ target, proceed }) {
    target.fired = (await proceed("hang up")).ok;
    return badGateway();
  },
  "403-limit": (passage) => limit(passage, 403),
  "429-limit": (passage) => limit(passage, 429),

  async expired({ target, effect, proceed }, { scenery }) {
    scenery.github.expireTokens();
    // A mint is asked for with the App's own JWT, which the stand-in judges by the machine's clock.
    const message = "'Expiration time' claim ('exp') must be a numeric value representing the future time";
    const answer = effect === "token mint" ? Response.json({ message }, { status: 401 }) : await proceed();
    target.fired = answer.status === 401;
    return answer;
  },

  async drop({ target, proceed }) {
    const answer = await proceed();
    const [opening] = (await answer.text()).split("\n\n");
    target.fired = answer.ok;
    return new Response(`${opening}\n\nevent: response.output_item.done\ndata: {"type":"resp`, answer);
  },

  async vanish({ target, task, effect, proceed }, round) {
    const made = effect === "computer create" ? await proceed() : undefined;
    // Another task's may hold the only copy of a finished attempt.
    for (const root of computersOf(target, round.folders()).filter((path) => target.taskOfPath(path) === task)) {
      // Its files go all at once, and before its processes, as a container's would seem to.
      const gone = join(round.scenery.folder, `vanished-${basename(root)}`);
      renameSync(root, gone);
      const { sandboxes } = layoutAt(gone);
      await Promise.all((existsSync(sandboxes) ? readdirSync(sandboxes) : []).map(endSandbox));
      target.fired = true;
    }
    // The agent died before it heard this answer.
    if (effect === "model request") return badGateway();
    return made ?? proceed();
  },

  /** A snapshot lacks the new issue. A write's answer is lost, and the reads that would show it trail behind. */
  async stale({ target, effect, request, proceed }, round) {
    const answer = await (await proceed()).json();
    if (effect === "snapshot read") {
      answer.data.repository.issue = null;
      answer.errors = [{ type: "NOT_FOUND", path: ["repository", "issue"], message: "Could not resolve to an Issue" }];
      target.fired = true;
      return Response.json(answer);
    }
    const until = Date.now() + lagMs;
    round.spoilers.set(target, async (read, fresh) => {
      const sameThing = read.path.split("/").at(-1) === request?.path.split("/").at(-1);
      if (read.method !== "GET" || !sameThing) return fresh;
      // The first read trails however late it comes, so that neither a wait nor a slow machine is spared it.
      if (target.fired && Date.now() > until) return fresh;
      target.fired = true;
      return Response.json(without(await fresh.json(), answer.id));
    });
    return badGateway();
  },
};

async function limit({ target }: Passage, status: number) {
  target.fired = true;
  const message = "You have exceeded a secondary rate limit. Please wait a few minutes before you try again.";
  const body = { message, error: { message: "Rate limit reached.", code: "rate_limit_exceeded" } };
  return Response.json(body, { status, headers: { "retry-after": "1" } });
}

type Listed = { id: number }[];

/** A list lacks what was made, and a pull request lacks its edit. */
function without(answer: Listed | { check_runs?: Listed }, id: number): object {
  if (Array.isArray(answer)) return answer.filter((item) => item.id !== id);
  return answer.check_runs ? { ...answer, check_runs: without(answer.check_runs, id) } : { ...answer, body: "" };
}
