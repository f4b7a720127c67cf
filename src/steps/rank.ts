import MiniSearch from "minisearch";
import { taskOf } from "../core/lookup.ts";
import type { Attempt, Target } from "../core/state.ts";

const queryCharacters = 2000;

/** The items that share words with the query, best first. */
export function search<T>(items: readonly T[], textOf: (item: T) => string, query: string): T[] {
  const index = new MiniSearch({ fields: ["text"], tokenize: (text) => text.split(/[^\p{L}\p{M}\p{N}]+/u) });
  index.addAll(items.map((item, id) => ({ id, text: textOf(item) })));
  const hits = index.search(query.slice(0, queryCharacters), { prefix: (term) => term.length > 3 });
  return hits.flatMap(({ id }) => items[id] ?? []);
}

/** All of the items: those that bear on the attempt's task first, and the rest in their order. */
export function rankFor<T>(target: Target, attempt: Attempt, items: readonly T[], textOf: (item: T) => string): T[] {
  const task = taskOf(target, attempt.task);
  const inquiry = target.inquiries.find(({ id }) => id === task.followUp?.probe?.inquiry);
  const issue = inquiry?.subject ?? target.issues[task.issue]?.text;
  const words = [task.followUp?.title, inquiry?.question, issue?.title, issue?.body].join(" ");
  return [...new Set([...search(items, textOf, words), ...items])];
}

/** In order, each item that there is still room for. */
export function fitting<T>(items: readonly T[], room: number, sizeOf: (item: T) => number): T[] {
  let left = room;
  return items.filter((item) => {
    if (sizeOf(item) > left) return false;
    left -= sizeOf(item);
    return true;
  });
}
