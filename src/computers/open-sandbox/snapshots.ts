import { setTimeout } from "node:timers/promises";
import type { Sandboxes, SnapshotInfo } from "@alibaba-group/opensandbox";
import type { WarmStart } from "../computer.ts";
import { allPages } from "./pages.ts";
import { ifStatus } from "./status-of.ts";

export interface Snapshot extends WarmStart {
  id: string;
  /** It holds this commit's objects, and those of its history. Empty if it holds none. */
  commit: string;
  /** `Creating`, `Ready`, `Failed` or `Deleting`. */
  state: string;
}

/** Makes an empty sandbox, which lives until `use` ends. */
type WithBlank = (use: (sandboxId: string) => Promise<void>) => Promise<void>;

const pollMs = 200;
const patienceMs = 15 * 60_000;

/** How a server that has no snapshots answers. */
const unsupported = [404, 501];

/**
 * The server neither deletes nor marks a snapshot that a sandbox was made from, and a busy repository always has such a
 * sandbox. So it is hidden behind a tombstone: a newer, empty snapshot under the same key, with this for its commit.
 */
const tombstone = "withdrawn";

/** One deployment's snapshots. They have no metadata, so each is named `factory/DEPLOYMENT/KEY/COMMIT`. */
export class Snapshots {
  readonly #api: Sandboxes;
  readonly #prefix: string;
  readonly #withBlank: WithBlank;

  constructor(api: Sandboxes, deployment: string, withBlank: WithBlank) {
    this.#api = api;
    this.#prefix = `factory/${deployment}/`;
    this.#withBlank = withBlank;
  }

  /** Waits until it is ready, since the sandbox must live until then. */
  async take(sandboxId: string, key: string, commit: string): Promise<void> {
    const deadline = Date.now() + patienceMs;
    let { id, status } = await this.#api.createSnapshot(sandboxId, { name: `${this.#prefix}${key}/${commit}` });
    while (status.state === "Creating" && Date.now() < deadline) {
      await setTimeout(pollMs);
      ({ status } = await this.#api.getSnapshot(id));
    }
    if (status.state !== "Ready") throw new Error(`The snapshot ${id} is ${status.state}: ${status.message}`);
  }

  /** One for each key. */
  async usable(): Promise<Snapshot[]> {
    return newestReady(await this.#all()).filter(({ commit }) => commit !== tombstone);
  }

  /** Also deletes those that failed or that a newer one replaced, and tombstones that hide nothing. */
  async drop(keys: readonly string[]): Promise<void> {
    const all = await this.#all();
    const staying = newestReady(all).filter(({ id, key, commit }) =>
      commit === tombstone ? all.some((other) => other.key === key && other.id !== id) : !keys.includes(key),
    );
    const going = all.filter((snapshot) => snapshot.state !== "Creating" && !staying.includes(snapshot));
    const deleted = await Promise.all(going.map(({ id }) => this.#delete(id)));
    // One that was replaced counts too, since it is the newest again once its successor has gone.
    const inUse = going.filter((_, index) => !deleted[index]);
    const exposed = newestReady(inUse).filter(({ key }) => !staying.some((other) => other.key === key));
    await Promise.all(exposed.map(({ key }) => this.#withBlank((sandboxId) => this.take(sandboxId, key, tombstone))));
  }

  /** False if it is in use. */
  #delete(id: string): Promise<boolean> {
    const deleting = this.#api.deleteSnapshot(id).catch(ifStatus([404], undefined));
    return deleting.then(() => true, ifStatus([409], false));
  }

  async #all(): Promise<Snapshot[]> {
    const listing = allPages((page) => this.#api.listSnapshots(page));
    const listed = await listing.catch(ifStatus<SnapshotInfo[]>(unsupported, []));
    return listed.flatMap(({ id, name, status: { state }, createdAt }) => {
      if (!name?.startsWith(this.#prefix)) return [];
      const [key = "", commit = ""] = name.slice(this.#prefix.length).split("/");
      return { id, key, commit, state, keptAt: createdAt.getTime() };
    });
  }
}

function newestReady(snapshots: readonly Snapshot[]): Snapshot[] {
  const ready = snapshots.filter(({ state }) => state === "Ready").sort((a, b) => a.keptAt - b.keptAt);
  return [...new Map(ready.map((snapshot) => [snapshot.key, snapshot])).values()];
}
