import { createHmac, hash, randomUUID } from "node:crypto";
import {
  DEFAULT_ENTRYPOINT,
  DEFAULT_EXECD_PORT,
  DefaultAdapterFactory,
  type Sandboxes,
  type SandboxInfo,
} from "@alibaba-group/opensandbox";
import { Fault, Outage } from "../../core/problem.ts";
import { agentEnvironment } from "../account.ts";
import { Connection, Refusal } from "./connection.ts";
import { Execd } from "./execd.ts";
import { allPages } from "./pages.ts";
import { Snapshots } from "./snapshots.ts";
import { ifStatus } from "./status-of.ts";

export interface ServerOptions {
  url: string;
  apiKey: string;
  /** Tells this deployment's sandboxes from others on the same server. */
  deployment: string;
  image: string;
  cpus: number;
  memoryMb: number;
  /** The gateway's origin, as a sandbox sees it. */
  gatewayUrl: string;
}

interface Order {
  /** In place of the deployment's. */
  image?: string | undefined;
  /** In place of any image. */
  snapshotId?: string | undefined;
  metadata: Record<string, string>;
  /** All that it may reach: names, wildcards and addresses. */
  targets: readonly string[];
  /** Its whole life: nothing renews it. */
  seconds: number;
}

/** What it takes to call a sandbox. */
export type Sandbox = Pick<SandboxInfo, "id" | "metadata">;

const saltKey = "factory.salt";
const maxTries = 3;
/** If this process dies meanwhile, the server removes an empty sandbox after this long. */
const blankSeconds = 120;

/**
 * An OpenSandbox server. This uses the SDK's adapters without its `Sandbox`, which spends round trips on endpoints that
 * Factory does not need and on telemetry, and has a pool of connections to close for each sandbox.
 */
export class Server {
  readonly snapshots: Snapshots;
  readonly #options: ServerOptions;
  readonly #connectionConfig: Connection;
  readonly #adapters = new DefaultAdapterFactory();
  readonly #sandboxes: Sandboxes;

  constructor(options: ServerOptions) {
    const connectionConfig = new Connection(options.url, options.apiKey);
    const lifecycleBaseUrl = connectionConfig.getBaseUrl();
    this.#options = options;
    this.#connectionConfig = connectionConfig;
    this.#sandboxes = this.#adapters.createLifecycleStack({ connectionConfig, lifecycleBaseUrl }).sandboxes;
    this.snapshots = new Snapshots(this.#sandboxes, options.deployment, (use) => this.#withBlank(use));
  }

  /**
   * The new sandbox's execd may not be listening yet. A try can fail by chance, on a clash of ports, and can
   * leave a sandbox behind, so `makeRoom` comes before each.
   */
  async create(order: Order, makeRoom?: () => Promise<void>): Promise<Sandbox> {
    for (let tries = 1; ; tries++) {
      try {
        await makeRoom?.();
        return await this.#createOnce(order);
      } catch (error) {
        if (error instanceof Fault || tries === maxTries) throw error;
      }
    }
  }

  async #createOnce(order: Order): Promise<Sandbox> {
    const { image = this.#options.image, snapshotId, targets, seconds } = order;
    const { cpus, memoryMb } = this.#options;
    const metadata = { ...order.metadata, [saltKey]: randomUUID() };
    const creating = this.#sandboxes.createSandbox({
      ...(snapshotId ? { snapshotId } : { image: { uri: image } }),
      entrypoint: DEFAULT_ENTRYPOINT,
      resourceLimits: { cpu: `${cpus}`, memory: `${memoryMb}Mi` },
      timeout: seconds,
      metadata,
      // execd needs only the hash, so nothing in the sandbox's environment opens it.
      env: { EXECD_ACCESS_TOKEN: `sha256:${hash("sha256", this.#tokenOf(metadata))}` },
      networkPolicy: { defaultAction: "deny", egress: targets.map((target) => ({ action: "allow", target })) },
    });
    return { id: (await creating.catch(explain)).id, metadata };
  }

  find(metadata: Record<string, string>): Promise<SandboxInfo[]> {
    return allPages((page) => this.#sandboxes.listSandboxes({ metadata, ...page })).catch(explain);
  }

  remove(id: string): Promise<void> {
    return this.#sandboxes.deleteSandbox(id).catch(ifStatus([404], undefined));
  }

  /** Through the server's proxy, so a worker needs no route to sandboxes. These calls do not carry the server's key. */
  execd({ id, metadata }: Sandbox): Execd {
    const connectionConfig = this.#connectionConfig;
    const adapters = this.#adapters.createExecdStack({
      connectionConfig,
      execdBaseUrl: `${connectionConfig.getBaseUrl()}/sandboxes/${id}/proxy/${DEFAULT_EXECD_PORT}`,
      endpointHeaders: { "X-EXECD-ACCESS-TOKEN": this.#tokenOf(metadata) },
    });
    return new Execd(adapters, agentEnvironment(new URL(this.#options.gatewayUrl).hostname), () => this.#hasDied(id));
  }

  async #withBlank(use: (id: string) => Promise<void>): Promise<void> {
    const { id } = await this.create({ metadata: {}, targets: [], seconds: blankSeconds });
    await use(id).finally(() => this.remove(id));
  }

  #hasDied(id: string): Promise<boolean> {
    return this.#sandboxes.getSandbox(id).then(isDead, ifStatus([404], true));
  }

  /**
   * Every worker can work it out, and it tells nothing of the key or of another sandbox's token. The salt keeps any
   * later sandbox from having the same token, even one of the same name.
   */
  #tokenOf(metadata: Sandbox["metadata"]): string {
    const { apiKey, deployment } = this.#options;
    return createHmac("sha256", apiKey).update(`execd ${deployment} ${metadata?.[saltKey]}`).digest("hex");
  }
}

export function isDead({ status }: SandboxInfo): boolean {
  return ["Stopping", "Terminated", "Failed"].includes(status.state);
}

/** Makes a `Fault` of each refusal that only an admin can mend. */
function explain(cause: unknown): never {
  // The SDK could not read a success.
  if (!(cause instanceof Outage)) throw new Outage("sandbox_server_failed", String(cause), { cause });
  if (!(cause instanceof Refusal)) throw cause;
  const { problem, status, code, said } = cause;
  if (problem.code === "sandbox_key_refused") throw new Fault(problem.code, undefined, { cause });
  if (code.endsWith("IMAGE_PULL_FAILED")) throw new Fault("sandbox_image_missing", said, { cause });
  if (status === 400 || status === 422) throw new Fault("sandbox_request_refused", said, { cause });
  throw cause;
}
