import { isFit } from "../github.ts";
import type { World } from "../world.ts";
import { broken, type Watcher } from "./watcher.ts";

/** Promise 8: once Factory has heard of a stop, nothing goes on until a writer asks, later than that stop. */
export function stopIsFinal({ diary }: World): Watcher {
  const answered = new Map<number, number>();
  const pulls = new Set<number>();
  let halted: string | undefined;
  let [askedAt, stoppedAt] = [0, 0];

  function refuse(effect: string) {
    if (halted) broken(8, `${effect} after ${halted}`);
  }

  function start(at: number) {
    answered.set(at, (answered.get(at) ?? 0) + 1);
    const asks = diary.asks.filter((ask) => ask.at === at).length;
    if (asks < (answered.get(at) ?? 0)) broken(8, "one asking has begun two runs");
    if (halted && at < stoppedAt) broken(8, `an asking from before ${halted} has undone it`);
    [halted, askedAt] = [undefined, Math.max(askedAt, at)];
  }

  return {
    heard(input, receipts) {
      if (input.type === "write.done" && input.pullRequest) pulls.add(input.pullRequest.number);
      if (input.type === "command" && input.seen.byWriter && input.seen.command.name === "abort") {
        const { at } = input.seen;
        if (diary.asks.every((ask) => ask.at < at)) [halted, stoppedAt] = ["an abort", Math.max(stoppedAt, at)];
      }
      if (input.type === "snapshot") {
        const { issue, pullRequests } = input.snapshot;
        const closing = issue.events.findLast(({ kind }) => kind === "closed");
        if (closing && closing.at > askedAt) [halted, stoppedAt] = ["a closing", Math.max(stoppedAt, closing.at)];
        if (!isFit(issue)) halted = "a change to the issue";
        for (const { number, state, closedAt = 0 } of pullRequests) {
          if (closedAt > askedAt) [halted, stoppedAt] = ["the pull request's closing", Math.max(stoppedAt, closedAt)];
          if (state !== "open" && pulls.delete(number)) halted = "the pull request's end";
        }
      }
      for (const receipt of receipts) {
        if (receipt.type === "run.started") start(receipt.askedAt);
        if (receipt.type === "attempt.queued") refuse("an attempt is queued");
      }
    },

    prompted: () => refuse("the model is called"),
    pushing: () => refuse("a push begins"),
    acting: () => refuse("a hook acts"),
    writing({ kind, key }) {
      if (kind !== "comment" && kind !== "reaction") refuse(`${key} is written`);
    },
  };
}
