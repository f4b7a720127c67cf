import type { SandboxInfo } from "@alibaba-group/opensandbox";
import type { Computer, ComputerSpec, Computers, Workspace } from "../computer.ts";
import { checkedName } from "../name.ts";
import { furnish } from "./furnish.ts";
import { RemoteComputer } from "./remote-computer.ts";
import { isDead, Server, type ServerOptions } from "./server.ts";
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
  const ours = { [deploymentKey]: options.deployment };

  function identity(name: string): Record<string, string> {
    return { ...ours, [nameKey]: checkedName(name) };
  }

  async function removeAll(sandboxes: readonly SandboxInfo[]): Promise<void> {
    await Promise.all(sandboxes.map(({ id }) => server.remove(id)));
  }

  async function create(spec: ComputerSpec): Promise<Computer> {
    const { name, image, tags = {}, checkout, allowedHosts } = spec;
    const metadata = { ...labelsOf(tags), ...(checkout && { [commitKey]: checkout.commit }), ...identity(name) };
    const targets = [new URL(gatewayUrl).hostname, ...allowedHosts];
    const id = await server.create({ name, image, metadata, targets, seconds: lifeSeconds }, async () => {
      await removeAll(await server.find(identity(name)));
    });
    try {
      const execd = server.execd(id, name);
      await execd.ready();
      await furnish(execd, spec);
      return new RemoteComputer(server, id, name, gatewayUrl);
    } catch (error) {
      await server.remove(id).catch(() => {});
      throw error;
    }
  }

  /** Nothing starts a dead sandbox again or reads its files, so it is removed on sight. */
  async function open(name: string): Promise<Computer | undefined> {
    const found = await server.find(identity(name));
    await removeAll(found.filter(isDead));
    const living = found.find((sandbox) => !isDead(sandbox));
    return living && new RemoteComputer(server, living.id, name, gatewayUrl);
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

  return { verify: () => verify(server, gatewayUrl, ours), create, open, list, survey, close: async () => {} };
}

/** Metadata follows Kubernetes's rules for labels, by which a value such as `.github` is refused. */
function labelsOf(tags: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(tags).map(([key, value]) => [`factory.${key}`, value.replace(/^[._-]+|[._-]+$/g, "")]),
  );
}
