import type { Redis } from "ioredis";
import type { Address } from "../core/address.ts";
import { defaultSettings } from "../core/settings.ts";
import type { Intake, SettingsSeen } from "../core/snapshot.ts";
import { wholeSecond } from "../core/whole-second.ts";
import { Sweeps } from "./sweeps.ts";

type Installed = Pick<Address, "installationId" | "repositoryId">;

export const epochKey = "factory:epoch";
export const watchedKey = "factory:repositories:watched";
const labelledKey = "factory:repositories:labelled";
const intakeKey = "factory:repositories:intake";
const versionKey = "factory:repositories:settings-version";
const disabledKey = "factory:repositories:disabled";
export const sweptKey = "factory:swept";

/** What is known of each repository that the App is installed on. */
export class Repositories {
  readonly sweeps: Sweeps;
  readonly #redis: Redis;

  constructor(redis: Redis) {
    this.#redis = redis;
    this.sweeps = new Sweeps(redis);
  }

  /** When Redis's data began, in GitHub's whole seconds. */
  async epoch(): Promise<number> {
    const now = wholeSecond(Date.now());
    await this.#redis.set(epochKey, now, "NX");
    return Number((await this.#redis.get(epochKey)) ?? now);
  }

  /** Records that the App was installed on the repository at this time. The earliest evidence is kept. */
  async witness(repository: Installed, at: number): Promise<void> {
    await this.#redis.zadd(watchedKey, "LT", wholeSecond(at), nameOf(repository));
  }

  /** A trigger older than this may be one that was already answered, or was never meant for Factory. */
  async watchingSince(repository: Installed): Promise<number> {
    const [epoch, witnessed] = await Promise.all([this.epoch(), this.#redis.zscore(watchedKey, nameOf(repository))]);
    return Math.max(epoch, Number(witnessed ?? wholeSecond(Date.now())));
  }

  /** Forgets the repositories, known before `listedAt`, that a full listing begun then does not hold. */
  async keepOnly(listed: Installed[], listedAt: number): Promise<void> {
    const names = new Set(listed.map(nameOf));
    const known = await this.#redis.zrangebyscore(watchedKey, "-inf", `(${wholeSecond(listedAt)}`);
    const gone = known.filter((name) => !names.has(name));
    if (gone.length === 0) return;
    const forgetting = this.#redis.multi().zrem(watchedKey, gone);
    for (const key of [labelledKey, intakeKey, versionKey]) forgetting.hdel(key, ...gone);
    await forgetting.exec();
  }

  /** From the last valid settings. The version is that of the last ones read, and undefined if they may have changed. */
  async intake(repository: Installed): Promise<{ intake: Intake; version: string | undefined }> {
    const name = nameOf(repository);
    const [version, intake] = await Promise.all([
      this.#redis.hget(versionKey, name),
      this.#redis.hget(intakeKey, name),
    ]);
    return { intake: intake ? JSON.parse(intake) : defaultSettings, version: version ?? undefined };
  }

  async learnIntake(repository: Installed, seen: SettingsSeen, version: string): Promise<void> {
    const learning = this.#redis.multi().hset(versionKey, nameOf(repository), version);
    if ("settings" in seen) {
      const { labels, implementUnassigned, base } = seen.settings;
      learning.hset(intakeKey, nameOf(repository), JSON.stringify({ labels, implementUnassigned, base }));
    }
    await learning.exec();
  }

  async doubtIntake(repository: Installed): Promise<void> {
    await this.#redis.hdel(versionKey, nameOf(repository));
  }

  async hasLabels(repository: Installed, names: Intake["labels"]): Promise<boolean> {
    return (await this.#redis.hget(labelledKey, nameOf(repository))) === JSON.stringify(names);
  }

  async markLabelled(repository: Installed, names: Intake["labels"]): Promise<void> {
    await this.#redis.hset(labelledKey, nameOf(repository), JSON.stringify(names));
  }

  /** By id, which survives a rename, a transfer and a new installation. */
  async disable(repositoryId: number, name: string): Promise<void> {
    await this.#redis.hset(disabledKey, repositoryId, name);
  }

  async enable(repositoryId: number): Promise<void> {
    await this.#redis.hdel(disabledKey, `${repositoryId}`);
  }

  async isDisabled(repositoryId: number): Promise<boolean> {
    return (await this.#redis.hexists(disabledKey, `${repositoryId}`)) === 1;
  }

  /** The name that each had when it was disabled, by id. */
  async disabled(): Promise<Map<number, string>> {
    return new Map(Object.entries(await this.#redis.hgetall(disabledKey)).map(([id, name]) => [Number(id), name]));
  }

  async sweptUntil(installationId: number): Promise<number> {
    return Number((await this.#redis.hget(sweptKey, `${installationId}`)) ?? (await this.epoch()));
  }

  async markSwept(installationId: number, until: number): Promise<void> {
    await this.#redis.hset(sweptKey, installationId, until);
  }

  /** Has the next sweep reach back at least this far. */
  async sweepAgain(installationId: number, from: number): Promise<void> {
    await this.markSwept(installationId, Math.min(from, await this.sweptUntil(installationId)));
  }
}

function nameOf({ installationId, repositoryId }: Installed): string {
  return `${installationId}/${repositoryId}`;
}
