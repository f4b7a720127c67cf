import type { KeyObject } from "node:crypto";
import type { EventEmitter } from "node:events";
import type { Caller, Permissions } from "./access/caller.ts";
import type { RateLimits } from "./access/rate-limits.ts";
import type { Faults } from "./faults.ts";
import type { Clock } from "./state/clock.ts";
import type { Account } from "./state/records.ts";
import type { Store } from "./state/store.ts";
import type { Deliveries, Delivery } from "./webhooks/deliveries.ts";

export interface App {
  id: number;
  slug: string;
  privateKey: string;
  publicKey: KeyObject;
  webhookSecret: string;
  permissions: Permissions;
  events: readonly string[];
  bot: Account;
}

interface ApiRequest {
  method: string;
  path: string;
  status: number;
}

export type Events = EventEmitter<{
  /** An API request was answered, whoever made it. */
  request: [ApiRequest & { byApp: boolean }];
  /** A webhook is leaving. */
  delivery: [Delivery];
}>;

/** The parts that every route shares. */
export interface Hub {
  /** The REST base URL. On an Enterprise Server it is under `web`, and else the same. */
  api: string;
  web: string;
  folder: string;
  app: App;
  installation: { id: number; account: Account; createdAt: string };
  store: Store;
  clock: Clock;
  /** Whom each live token stands for. */
  tokens: Map<string, Caller>;
  rateLimits: RateLimits;
  faults: Faults;
  deliveries: Deliveries;
  events: Events;
  requests: ApiRequest[];
  unknownRoutes: string[];
}

export interface Env {
  Variables: { hub: Hub; caller: Caller };
}

/** Who is doing something, and where. */
export interface Act {
  hub: Hub;
  actor: Account;
}
