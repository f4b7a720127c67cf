import type { World } from "../world.ts";
import { broken, type Watcher } from "./watcher.ts";

/** Promise 1: only writers start, steer or abort a run, and only text that a writer approved reaches the model. */
export function onlyWriters({ diary }: World): Watcher {
  return {
    heard(input, receipts) {
      const byOutsider = input.type === "command" && !input.seen.byWriter;
      for (const receipt of receipts) {
        if (receipt.type === "run.started" && !diary.asks.some(({ at }) => at === receipt.askedAt)) {
          broken(1, "a run began that no writer asked for");
        }
        if (byOutsider && /^(run\.(requested|stopped)|abort|steer|task\.answered)/.test(receipt.type)) {
          broken(1, `an outsider's command earned ${receipt.type}`);
        }
      }
    },

    prompted({ issues, steers, tasks }) {
      const foreign = [...diary.foreign].filter(([, { approved }]) => !approved);
      // All that any prompt is made from, which is more than this one shows.
      const sources = foreign.length > 0 ? JSON.stringify([issues, steers, tasks]) : "";
      for (const [word] of foreign) if (sources.includes(word)) broken(1, `${word} can reach the model`);
    },
  };
}
