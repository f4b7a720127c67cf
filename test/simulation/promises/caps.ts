import type { World } from "../world.ts";
import { broken, type Watcher } from "./watcher.ts";

/** As the docs state them. They are not read from the core, which could have them wrong. */
const caps = { passes: 4, parks: 10, ciRepairs: 2 };

/** Promise 9: every loop and every spend has a cap. That every target comes to rest is checked by `settle`. */
export function loopsAreCapped({ shelf, github }: World): Watcher {
  /** Each task's attempts since a writer last spoke to it. */
  const dispatched = new Map<string, string[]>();
  /** The tasks whose work has been pushed. */
  const pushed = new Set<string>();

  function dispatch(task: string, attempt: string) {
    const earlier = (dispatched.get(task) ?? []).flatMap((id) => shelf.get(id) ?? []);
    const parks = earlier.filter(({ ending }) => ending.kind === "failed" && ending.problem.until).length;
    // A lost race and git's own try at a merge cost no pass.
    const free = earlier.filter(({ flaw, file }) => flaw === "candidate_conflicts" || file === 9).length;
    if (parks > caps.parks) broken(9, `task ${task} has waited out ${parks} limits`);
    if (earlier.length - parks - free >= caps.passes) broken(9, `task ${task} gets more than ${caps.passes} passes`);
    dispatched.set(task, [...(dispatched.get(task) ?? []), attempt]);
  }

  return {
    heard(_, receipts) {
      for (const receipt of receipts) {
        if (receipt.type === "run.started" || receipt.type === "steer.received") dispatched.clear();
        if (receipt.type === "comments.read" && receipt.written.length > 0) dispatched.clear();
        if (receipt.type === "task.answered") dispatched.delete(receipt.task);
        if (receipt.type === "attempt.queued") dispatch(receipt.task, receipt.attempt);
      }
    },

    pushing(commits) {
      for (const { attempt = "" } of commits) pushed.add(shelf.get(attempt)?.task ?? "");
      const made = [...pushed].filter((task) => task.startsWith(`ci-${github.openPull?.number}-`));
      if (made.length > caps.ciRepairs) broken(9, `CI is repaired ${made.length} times`);
    },
  };
}
