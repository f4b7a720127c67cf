import type { Work } from "../agent.ts";
import type { World } from "../world.ts";
import { broken, type Watcher } from "./watcher.ts";

/** Promise 7: finished model work is never lost, and never paid for twice. */
export function workIsKept({ shelf, github }: World): Watcher {
  /** The attempts whose work reached the branch, or whose task a person did. */
  const spent = new Set<string>();

  function lastWork(task: string) {
    const last = [...shelf].findLast(([, work]) => work.task === task && work.file !== undefined);
    return last && !spent.has(last[0]) ? last : undefined;
  }

  /** Whether nothing that happened gives cause for another pass. */
  function isSound({ ending, flaw, heard }: Work) {
    if (ending.kind !== "finished" || flaw) return false;
    const steered = github.comments.some(
      ({ id, by, command }) => command === "steer" && by?.writer && !heard.includes(id),
    );
    return !steered && ending.result.outcome === "approved" && ending.result.alignment.verdict === "aligned";
  }

  return {
    heard(input) {
      if (!("branch" in input) || !input.branch) return;
      const { done, landed } = input.branch;
      for (const [id, { task }] of shelf) if (task in done || landed.includes(id)) spent.add(id);
    },

    prompted({ attempts }, { id, task, after }) {
      const [earlier, work] = lastWork(task) ?? [];
      if (!work) return;
      if (isSound(work)) broken(7, `${earlier} had finished task ${task}, and ${id} pays for it again`);
      // A later attempt that gave a result and no change has dropped the work by its own choice.
      if (after !== earlier && attempts[after ?? ""]?.ending?.kind !== "finished") {
        broken(7, `${id} starts without the work of ${earlier}`);
      }
    },
  };
}
