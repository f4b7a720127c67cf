import { generateKeyPair, randomBytes } from "node:crypto";
import { EventEmitter, once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { promisify } from "node:util";
import { getRequestListener } from "@hono/node-server";
import { claimsToBeApp } from "./access/authenticate.ts";
import type { Permissions } from "./access/caller.ts";
import { type Limits, RateLimits } from "./access/rate-limits.ts";
import { createRepository, type RepositoryOptions, rename, transfer } from "./acts/repositories.ts";
import { Faults } from "./faults.ts";
import type { App, Events, Hub } from "./hub.ts";
import { routes } from "./routes.ts";
import { Clock } from "./state/clock.ts";
import { type Account, fullName, type Repository } from "./state/records.ts";
import { Store } from "./state/store.ts";
import { Deliveries } from "./webhooks/deliveries.ts";

interface Options {
  /** Where the bare repositories go. */
  folder: string;
  /** The App's permissions and events, as its manifest gives them. */
  permissions: Permissions;
  events: readonly string[];
  limits?: Partial<Limits>;
}

interface NewRepository {
  repo: string;
  git: string;
  repository: Repository;
}

export interface StandIn
  extends Pick<Hub, "requests" | "unknownRoutes" | "deliveries" | "faults" | "clock" | "events" | "store"> {
  /** The REST base URL. GraphQL is at `/graphql` under it, and git at `/owner/name.git`. */
  api: string;
  app: Pick<App, "id" | "slug" | "privateKey" | "webhookSecret">;
  installationId: number;
  /** The first repository, as `owner/name`. */
  repo: string;
  /** Its clone URL, with the maintainer's token in it. */
  git: string;
  tokens: { maintainer: string; teammate: string; outsider: string };
  deliverTo(url: string): void;
  /** Adds a repository to the organisation. `name` has no owner in it. */
  createRepository(name: string, options?: RepositoryOptions): Promise<NewRepository>;
  /** Renames the first repository. `repo` and `git` stay as they were, and redirect. */
  rename(name: string): void;
  /** Moves the first repository to a new organisation, and so to a new installation. */
  transfer(organisation: string): void;
  /** Ends the life of every installation token that has been given out. */
  expireTokens(): void;
  /** From now on it answers where a GitHub Enterprise Server does. Gives the new REST base URL. */
  becomeEnterprise(): string;
  close(): Promise<void>;
}

export async function startGitHub(options: Options): Promise<StandIn> {
  const hub = await createHub(options);
  const { store, app, deliveries } = hub;
  const maintainer = store.addAccount("maintainer");
  const tokens = {
    maintainer: issueToken(hub, maintainer),
    teammate: issueToken(hub, store.addAccount("teammate")),
    outsider: issueToken(hub, store.addAccount("outsider")),
  };
  const act = { hub, actor: maintainer };
  const first = await createRepository(act, "widgets");

  const server = createServer(getRequestListener(intercepted(hub), { overrideGlobalObjects: false }));
  // Closing idle connections would race with a client that reuses one.
  server.keepAliveTimeout = 0;
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  hub.web = `http://${host}`;
  hub.api = hub.web;

  function addresses(repository: Repository): { repo: string; git: string } {
    const repo = fullName(repository);
    return { repo, git: `http://maintainer:${tokens.maintainer}@${host}/${repo}.git` };
  }

  return {
    ...addresses(first),
    api: hub.api,
    app: { id: app.id, slug: app.slug, privateKey: app.privateKey, webhookSecret: app.webhookSecret },
    installationId: hub.installation.id,
    tokens,
    store,
    deliveries,
    requests: hub.requests,
    unknownRoutes: hub.unknownRoutes,
    faults: hub.faults,
    clock: hub.clock,
    events: hub.events,
    deliverTo(url: string): void {
      deliveries.url = url;
    },
    async createRepository(name: string, repositoryOptions?: RepositoryOptions): Promise<NewRepository> {
      const repository = await createRepository(act, name, repositoryOptions);
      return { ...addresses(repository), repository };
    },
    rename: (name: string) => rename(act, first, name),
    transfer: (organisation: string) => transfer(act, first, organisation),
    expireTokens(): void {
      for (const caller of hub.tokens.values()) if (caller.kind === "installation") caller.expiresAt = hub.clock.now();
    },
    becomeEnterprise(): string {
      hub.api = `${hub.web}/api/v3`;
      return hub.api;
    },
    async close(): Promise<void> {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await Promise.all([closed, deliveries.close()]);
    },
  };
}

function intercepted(hub: Hub): (request: Request, bindings: object) => Promise<Response> {
  const app = routes(hub);
  return (request, bindings) => {
    const proceed = async (): Promise<Response> => app.fetch(request, bindings);
    const { intercept } = hub.faults;
    const byApp = claimsToBeApp(request.headers.get("authorization") ?? undefined);
    return intercept && byApp ? intercept(request, proceed) : proceed();
  };
}

async function createHub(options: Options): Promise<Hub> {
  const store = new Store();
  const clock = new Clock();
  const faults = new Faults();
  const events: Events = new EventEmitter();
  const app = await createApp(store, options);
  return {
    api: "",
    web: "",
    folder: options.folder,
    app,
    installation: {
      id: store.nextSmallId(),
      account: store.addAccount("acme", "Organization"),
      createdAt: clock.timestamp(),
    },
    store,
    clock,
    tokens: new Map(),
    rateLimits: new RateLimits(clock, options.limits),
    faults,
    deliveries: new Deliveries({ app, faults, events }),
    events,
    requests: [],
    unknownRoutes: [],
  };
}

/** It takes longer than the rest of a start, so the stand-ins of one process share it. */
const keyPair = promisify(generateKeyPair)("rsa", { modulusLength: 2048 });

async function createApp(store: Store, { permissions, events }: Options): Promise<App> {
  const { publicKey, privateKey } = await keyPair;
  const slug = "factory";
  return {
    id: store.nextSmallId(),
    slug,
    publicKey,
    privateKey: privateKey.export({ type: "pkcs1", format: "pem" }).toString(),
    webhookSecret: randomBytes(20).toString("hex"),
    permissions: { metadata: "read", ...permissions },
    events,
    bot: store.addAccount(`${slug}[bot]`, "Bot"),
  };
}

function issueToken(hub: Hub, account: Account): string {
  const token = `ghp_${randomBytes(18).toString("hex")}`;
  hub.tokens.set(token, { kind: "user", account });
  return token;
}
