import { LRUCache } from "lru-cache";

/** Shorter than the time for which a use holds off eviction, so no answer outlives the objects that it names. */
const keptMs = 10 * 60_000;
const mostCharacters = 2 ** 23;

/** One bound for all repositories. */
const known = new LRUCache<string, Promise<unknown>>({ max: 5000, maxSize: mostCharacters, ttl: keptMs });
let opened = 0;

/** What has been worked out from one repository's objects, which never change. A failure is not kept. */
export class Answers {
  readonly #id = ++opened;

  /** The question must hold all that the answer depends on. Those who ask at the same time share one answer. */
  async to<T>(question: readonly unknown[], work: () => Promise<T>): Promise<T> {
    const key = JSON.stringify([this.#id, ...question]);
    const earlier = known.get(key) as Promise<T> | undefined;
    if (earlier) return earlier;

    const answer = work();
    known.set(key, answer, { size: key.length });
    try {
      const value = await answer;
      known.set(key, Promise.resolve(value), { size: key.length + JSON.stringify([value]).length });
      return value;
    } catch (error) {
      known.delete(key);
      throw error;
    }
  }
}
