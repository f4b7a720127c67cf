import type { Redis } from "ioredis";
import { RateLimiterRedis } from "rate-limiter-flexible";

/** Longer than it takes to read a snapshot and act on it. */
const stirredMs = 10 * 60_000;

/** To forget sooner costs only a snapshot. */
const heardMs = 86_400_000;

/** An issue as it was in the last news that was acted on. */
interface Heard {
  looks: string;
  updatedAt: number;
}

/** An issue, by the id that it would have as a target, or a repository's branches, by the repository's id. */
type Subject = string;

/** An index from what a running target rests on to that target. Each snapshot renews it. */
export class Watches {
  readonly #redis: Redis;
  readonly #heeded: RateLimiterRedis;

  constructor(redis: Redis) {
    this.#redis = redis;
    this.#heeded = new RateLimiterRedis({ storeClient: redis, keyPrefix: "factory:heeded", points: 10, duration: 60 });
  }

  /** Counts a piece of news that anyone can send. Ten a minute for one target get a look of their own. */
  async mayHeed(target: string): Promise<boolean> {
    return (await this.#heeded.penalty(target)).consumedPoints <= this.#heeded.points;
  }

  watchers(subject: Subject): Promise<string[]> {
    return this.#redis.smembers(watchersKey(subject));
  }

  /** Notes that there is news of the subject, and gives the targets that watch it. */
  async stir(subject: Subject): Promise<string[]> {
    // One connection keeps their order.
    const noted = this.#redis.set(stirredKey(subject), Date.now(), "PX", stirredMs);
    const [, watchers] = await Promise.all([noted, this.watchers(subject)]);
    return watchers;
  }

  async hear(issue: Subject, { looks, updatedAt }: Heard): Promise<void> {
    await this.#redis.set(heardKey(issue), JSON.stringify({ looks, updatedAt }), "PX", heardMs);
  }

  async lastHeard(issue: Subject): Promise<Heard | undefined> {
    const heard = await this.#redis.get(heardKey(issue));
    return heard ? JSON.parse(heard) : undefined;
  }

  async hearComment(nodeId: string): Promise<void> {
    await this.#redis.set(heardKey(nodeId), 1, "PX", heardMs);
  }

  async hasHeardComment(nodeId: string): Promise<boolean> {
    return (await this.#redis.exists(heardKey(nodeId))) === 1;
  }

  /** Replaces what a target watches. `missed` says that there was news since `readAt`, too early for it to hear. */
  async renew(target: string, subjects: Subject[], readAt: number): Promise<{ missed: boolean }> {
    const own = `factory:watching:${target}`;
    const before = await this.#redis.smembers(own);
    const added = subjects.filter((subject) => !before.includes(subject));
    const dropped = before.filter((subject) => !subjects.includes(subject));
    if (added.length + dropped.length === 0) return { missed: false };

    const changes = this.#redis.multi();
    for (const subject of added) changes.sadd(own, subject).sadd(watchersKey(subject), target);
    for (const subject of dropped) changes.srem(own, subject).srem(watchersKey(subject), target);
    await changes.exec();

    const times = added.length > 0 ? await this.#redis.mget(added.map(stirredKey)) : [];
    return { missed: times.some((at) => Number(at) >= readAt) };
  }
}

function watchersKey(subject: Subject): string {
  return `factory:watchers:${subject}`;
}

function heardKey(name: string): string {
  return `factory:heard:${name}`;
}

function stirredKey(subject: Subject): string {
  return `factory:stirred:${subject}`;
}
