import type { SandboxInfo } from "@alibaba-group/opensandbox";
import type { Computer, ComputerSpec, Computers, WarmStarts, Workspace } from "../computer.ts";
import { checkedName } from "../name.ts";
import { furnish, vacate } from "./furnish.ts";
import { RemoteComputer } from "./remote-computer.ts";
import { isDead, Server, type ServerOptions } from "./server.ts";
import type { Snapshot } from "./snapshots.ts";
import { verify } from "./verify.ts";

export interface OpenSandboxOptions extends ServerOptions {
  /** How long after its creation the server removes a computer that nobody has released. */
  lifeSeconds: number;
}

const nameKey = "factory.name";
const commitKey = "factory.commit";
const deploymentKey = "factory.deployment";

/** Computers rented from an OpenSandbox server. Both their files and their processes outlive this process. */
export function openSandboxComputers(options: OpenSandboxOptions): Computers {
  const { gatewayUrl, lifeSeconds } = options;
  const server = new Server(options);
  const { snapshots } = server;
  const ours = { [deploymentKey]: options.deployment };

  function identity(name: string): Record<string, string> {
    return { ...ours, [nameKey]: checkedName(name) };
  }

  async function removeAll(sandboxes: readonly SandboxInfo[]): Promise<void> {
    await Promise.all(sandboxes.map(({ id }) => server.remove(id)));
  }

  async function create(spec: ComputerSpec): Promise<Computer> {
    const snapshot = spec.from ? (await snapshots.usable()).find(({ key }) => key === spec.from) : undefined;
    if (!snapshot) return rent(spec);
    try {
      return await rent(spec, snapshot);
    } catch {
      // Its image may have been pruned, or its work tree be beyond repair. Any other trouble shows again when cold.
      const cold = await rent(spec);
      await snapshots.drop([snapshot.key]).catch(() => {});
      return cold;
    }
  }

  async function rent(spec: ComputerSpec, snapshot?: Snapshot): Promise<Computer> {
    const { name, image, tags = {}, checkout, allowedHosts } = spec;
    const metadata = { ...labelsOf(tags), ...(checkout && { [commitKey]: checkout.commit }), ...identity(name) };
    const targets = [new URL(gatewayUrl).hostname, ...allowedHosts];
    const order = { image, snapshotId: snapshot?.id, metadata, targets, seconds: lifeSeconds };
    const sandbox = await server.create(order, async () => removeAll(await server.find(identity(name))));
    try {
      const execd = server.execd(sandbox);
      await execd.ready();
      await furnish(execd, spec, snapshot);
      return new RemoteComputer(server, sandbox, name, gatewayUrl);
    } catch (error) {
      await server.remove(sandbox.id).catch(() => {});
      throw error;
    }
  }

  /** Nothing starts a dead sandbox again or reads its files, so it is removed on sight. */
  async function living(name: string): Promise<SandboxInfo | undefined> {
    const found = await server.find(identity(name));
    await removeAll(found.filter(isDead));
    return found.find((sandbox) => !isDead(sandbox));
  }

  async function open(name: string): Promise<Computer | undefined> {
    const sandbox = await living(name);
    return sandbox && new RemoteComputer(server, sandbox, name, gatewayUrl);
  }

  async function keep(name: string, key: string): Promise<void> {
    checkedName(key);
    const sandbox = await living(name);
    if (!sandbox) throw new Error(`There is no computer named ${name} to keep.`);
    const computer = new RemoteComputer(server, sandbox, name, gatewayUrl);
    try {
      await computer.halt();
      await vacate(server.execd(sandbox));
      await snapshots.take(sandbox.id, key, sandbox.metadata?.[commitKey] ?? "");
    } finally {
      await computer.release();
    }
  }

  /** The trial sandboxes of `verify` have no name, so no sweep takes them away. */
  async function survey(): Promise<Workspace[]> {
    const byName = new Map<string, Workspace>();
    for (const sandbox of await server.find(ours)) {
      const name = sandbox.metadata?.[nameKey];
      if (!name || byName.get(name)?.running) continue;
      const running = !isDead(sandbox);
      byName.set(name, {
        name,
        running,
        commit: running ? sandbox.metadata?.[commitKey] : undefined,
        // The server ends each one's life, so they cannot pile up.
        strand: async () => {},
        remove: async () => removeAll(await server.find(identity(name))),
      });
    }
    return [...byName.values()];
  }

  async function list(): Promise<string[]> {
    return (await survey()).map(({ name }) => name);
  }

  const warmStarts: WarmStarts = {
    keep,
    list: async () => (await snapshots.usable()).map(({ key, keptAt }) => ({ key, keptAt })),
    drop: (keys) => snapshots.drop(keys),
  };
  return {
    verify: () => verify(server, gatewayUrl, ours),
    create,
    open,
    list,
    survey,
    warmStarts,
    close: async () => {},
  };
}

/** Metadata follows Kubernetes's rules for labels, by which a value such as `.github` is refused. */
function labelsOf(tags: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(tags).map(([key, value]) => [`factory.${key}`, value.replace(/^[._-]+|[._-]+$/g, "")]),
  );
}
