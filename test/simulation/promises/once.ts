import { deliveries } from "../git.ts";
import type { World } from "../world.ts";
import { broken, type Watcher } from "./watcher.ts";

/** Promise 6: one comment for each marker, one check run for each head, one commit for each task, each action once. */
export function eachOnce({ github }: World): Watcher {
  const finished = new Set<string>();
  return {
    heard(input) {
      if (input.type === "action.finish") finished.add(`hook:${input.firing}:${input.action}`);
    },

    acting(key) {
      if (finished.has(key)) broken(6, `${key} runs again`);
    },

    pushing(commits) {
      for (const { issue, parent } of commits) {
        if (issue && deliveries(parent).some((other) => other.issue === issue)) broken(6, `#${issue} lands twice`);
      }
    },

    stepped() {
      const { comments, checkRuns } = github;
      const [comment, run] = [comments.at(-1), checkRuns.at(-1)];
      if (comment?.marker && comments.find(({ marker }) => marker === comment.marker) !== comment) {
        broken(6, `two comments have the marker ${comment.marker}`);
      }
      if (checkRuns.find(({ head }) => head === run?.head) !== run) broken(6, `${run?.head} has two check runs`);
    },
  };
}
