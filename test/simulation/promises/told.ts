import { farBlocker, type GitHub, isFit } from "../github.ts";
import type { World } from "../world.ts";
import { broken, type Watcher } from "./watcher.ts";

interface Told {
  problem?: { code: string; cause?: string; fix?: string } | null;
}

interface Status extends Told {
  stage: string;
  verified: boolean;
  troubles: string[];
  open: { step: string; on?: string[] }[];
}

/** What the status comment on GitHub says. */
export function statusOf({ comments }: GitHub) {
  return comments.find(({ marker }) => marker === "status")?.wording?.values as Status | undefined;
}

/** Promise 10: at rest, a target is delivered, or GitHub says truly why it is not and what to do next. */
export function saysWhy({ github, diary, reached }: World): Watcher {
  function commentsLike(template: string) {
    const own = [github.target, ...github.under(github.target)].map(({ number }) => number);
    return github.comments
      .filter(({ on, wording }) => own.includes(on) && wording?.template === template)
      .map(({ wording }) => wording?.values as Told);
  }

  function checkStop({ problem }: Status) {
    if (!problem?.cause || !problem.fix) broken(10, "a stopped run gives no cause and fix");
    if (!diary.stops.some(({ code }) => code === problem.code)) broken(10, `nobody did what ${problem.code} says`);
  }

  function checkRun({ stage, troubles, open }: Status) {
    const told = commentsLike("problem").map(({ problem }) => problem?.fix && problem.code);
    const untold = troubles.find((code) => !told.includes(code));
    if (untold) broken(10, `no comment explains ${untold}`);
    const past = told.find((code) => !troubles.includes(code ?? ""));
    if (past) broken(10, `a comment still reports ${past}, which no longer holds`);
    if (stage === "ready" && github.openPull?.draft !== false) broken(10, "the status says ready of a draft");
    if (stage === "ready" || (stage === "held" && troubles.length > 0)) return;

    const someonesTurn = commentsLike("human-task").length + commentsLike("hand-off").length > 0;
    const blocked = github.farBlockerIs === "open" && open.some(({ on }) => on?.includes(farBlocker));
    if (stage !== "waiting" || !(someonesTurn || blocked)) broken(10, `it rests as ${stage}, and does not say why`);
  }

  return {
    rested() {
      const unanswered = github.comments.find(
        ({ id, on, by, command }) => command && by?.writer && on === github.target.number && !github.reactions.has(id),
      );
      if (unanswered && !reached.has("mirror job given up")) broken(10, `command ${unanswered.id} got no answer`);

      const status = statusOf(github);
      const runs = status !== undefined && status.stage !== "stopped" && status.stage !== "merged";
      const wanted = diary.asks.some(({ at, fit }) => fit && diary.stops.every((stop) => stop.at < at));
      if (wanted && !runs && !github.isMerged) broken(10, "a writer asked last, and nothing runs");
      if (runs && (!isFit(github.target) || github.isMerged)) broken(10, "the status hides that the run has ended");
      if (status?.stage === "stopped") checkStop(status);
      if (runs) checkRun(status);
    },
  };
}
