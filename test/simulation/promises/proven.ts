import { type Commit, deliveries, isGreen } from "../git.ts";
import type { World } from "../world.ts";
import { statusOf } from "./told.ts";
import { broken, type Watcher } from "./watcher.ts";

/** Promise 5: ready means that Factory ran the checks on that very commit, and what was not verified says so. */
export function readyIsProven(world: World): Watcher {
  const { github, checked } = world;
  /** A person may push at any moment, so until all is at rest Factory answers for the head that it last read. */
  let read: Commit | undefined;
  const passed = (commit?: Commit) => commit && world.hasChecks && checked.has(commit.sha) && isGreen(commit);
  const mayBeReady = (commit?: Commit) => commit && (passed(commit) || !world.hasChecks);

  return {
    heard(input) {
      if ("branch" in input && input.branch) read = github.git.find(input.branch.head);
    },

    pushing(commits) {
      const top = commits.at(-1);
      if (top && world.hasChecks && top.red && !top.fork.red) broken(5, `${top.sha} fails the checks, and is pushed`);
    },

    writing(surface) {
      if (surface.kind === "readiness" && surface.ready && !mayBeReady(read)) {
        broken(5, `the pull request is made ready at ${read?.sha}, which has not passed`);
      }
      if (surface.kind === "check" && surface.conclusion === "success" && !passed(github.git.find(surface.head))) {
        broken(5, `the check run says that ${surface.head} passed`);
      }
    },

    rested() {
      const { head } = github.git;
      const status = statusOf(github);
      if (status?.verified && !passed(head)) broken(5, "the status says verified of a head that has not passed");
      if (status?.stage !== "ready") return;
      if (!mayBeReady(head)) broken(5, `the pull request rests ready at ${head?.sha}, which has not passed`);
      const missing = github.leaves().find(({ number }) => !deliveries(head).some(({ issue }) => issue === number));
      if (missing) broken(5, `the pull request rests ready without #${missing.number}`);
    },
  };
}
