import { deliveries } from "../git.ts";
import type { World } from "../world.ts";
import { broken, type Watcher } from "./watcher.ts";

/** Promise 3: Factory writes only to the target's own issues, and never puts back what a person took off the branch. */
export function withinBounds({ github }: World): Watcher {
  let own = [github.target.number];
  /** The issues that Factory has seen itself deliver since a writer last asked. */
  const delivered = new Set<number | undefined>();
  return {
    heard(input, receipts) {
      if (input.type === "snapshot") own = [github.target, ...input.snapshot.subIssues].map(({ number }) => number);
      if (input.type === "branch.read") {
        for (const { issue, attempt } of deliveries(github.git.find(input.branch.head))) {
          if (attempt) delivered.add(issue);
        }
      }
      if (receipts.some(({ type }) => type === "run.started")) delivered.clear();
    },

    pushing(commits) {
      const again = commits.find(({ issue }) => issue && delivered.has(issue));
      if (again && !deliveries(github.git.head).some(({ issue }) => issue === again.issue)) {
        broken(3, `a person took #${again.issue} off the branch, and it is put back unasked`);
      }
    },

    writing(surface) {
      if (surface.kind !== "comment" || github.comments.some(({ marker }) => marker === surface.key)) return;
      const { issue, key } = surface;
      const answers = github.comments.some(({ id, on }) => key === `reply:${id}` && on === issue);
      if (!answers && !own.includes(issue) && !github.pulls.some(({ number }) => number === issue)) {
        broken(3, `${key} is written on #${issue}, which is not the target's`);
      }
    },
  };
}
