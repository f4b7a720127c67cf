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

const pollMs = 200;
const patienceMs = 15 * 60_000;

/** How a server that has no snapshots answers. */
const unsupported = [404, 501];

/** One deployment's snapshots. They have no metadata, so each is named `factory/DEPLOYMENT/KEY/COMMIT`. */
export class Snapshots {
  readonly #api: Sandboxes;
  readonly #prefix: string;

  constructor(api: Sandboxes, deployment: string) {
    this.#api = api;
    this.#prefix = `factory/${deployment}/`;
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
    return newestReady(await this.#all());
  }

  /** Also deletes those that failed, that a newer one replaced, or that were in use at the last try. */
  async drop(keys: readonly string[]): Promise<void> {
    const all = await this.#all();
    const staying = newestReady(all).filter(({ key }) => !keys.includes(key));
    const going = all.filter((snapshot) => snapshot.state !== "Creating" && !staying.includes(snapshot));
    await Promise.all(going.map(({ id }) => this.remove(id)));
  }

  /** One that a sandbox was made from is a 409. It is withdrawn all the same, and stays listed as `Deleting`. */
  remove(id: string): Promise<void> {
    return this.#api.deleteSnapshot(id).catch(ifStatus([404, 409], undefined));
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
