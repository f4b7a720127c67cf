import { randomUUID } from "node:crypto";
import { type Container, type Image, removeFolder } from "./container.ts";
import type { Order } from "./order.ts";
import { pageOf } from "./page.ts";
import type { Answer } from "./proxy.ts";

interface Snapshot {
  id: string;
  sandboxId: string;
  name: string;
  state: "Creating" | "Ready" | "Failed";
  createdAt: string;
  /** Absent until it is ready, and once an admin has pruned it. */
  image?: Image;
  /** Docker keeps a container's variables and labels in its image, and gives them to the next. */
  order: Order;
}

interface Source {
  id: string;
  order: Order;
  state: string;
  container: Container;
}

export const noSnapshot: Answer = [404, { code: "SNAPSHOT::NOT_FOUND", message: "Snapshot not found" }];

/** The server's snapshots, as its Docker runtime keeps them. */
export function snapshotStore(isInUse: (id: string) => boolean) {
  const all = new Map<string, Snapshot>();

  function take({ id: sandboxId, order, state, container }: Source, name: string): Answer {
    if (state !== "Running") return conflict("INVALID_SOURCE_STATE");
    const createdAt = new Date().toISOString();
    const snapshot: Snapshot = { id: randomUUID(), sandboxId, name, state: "Creating", createdAt, order };
    all.set(snapshot.id, snapshot);
    container.commit().then(
      (image) => Object.assign(snapshot, { image, state: "Ready" }),
      () => Object.assign(snapshot, { state: "Failed" }),
    );
    return [202, describe(snapshot)];
  }

  function show(id: string): Answer {
    const snapshot = all.get(id);
    return snapshot ? [200, describe(snapshot)] : noSnapshot;
  }

  async function remove(id: string): Promise<Answer> {
    const snapshot = all.get(id);
    if (!snapshot) return noSnapshot;
    if (snapshot.state === "Creating") return conflict("INVALID_STATE");
    if (isInUse(id)) return conflict("DELETE_CONFLICT");
    all.delete(id);
    await prune(snapshot);
    return [204];
  }

  /** Docker loses the image, and the server does not know. */
  async function prune(snapshot: Snapshot): Promise<void> {
    if (snapshot.image?.files) await removeFolder(snapshot.image.files);
    snapshot.image = undefined;
  }

  const list = (query: URLSearchParams): Answer => pageOf([...all.values()].reverse().map(describe), query);
  return { all, take, list, show, remove, prune };
}

export function conflict(code: string): Answer {
  return [409, { code: `SNAPSHOT::${code}`, message: "The snapshot's state does not allow that." }];
}

function describe({ id, sandboxId, name, state, createdAt }: Snapshot) {
  return { id, sandboxId, name, status: { state }, createdAt };
}
