import type { Logger } from "pino";
import type { Agent } from "../agents/agent.ts";
import type { Artifacts } from "../artifacts/artifacts.ts";
import type { Computers } from "../computers/computer.ts";
import type { Config } from "../config/config.ts";
import type { Job } from "../core/job.ts";
import type { RepositoryCache } from "../git/repository-cache.ts";
import type { GitHub } from "../github/github.ts";
import type { Capacity } from "../ledger/capacity.ts";
import type { Fleet } from "../ledger/fleet.ts";
import type { Grants } from "../ledger/grants.ts";
import type { Ledger } from "../ledger/ledger.ts";
import type { Live } from "../ledger/live.ts";
import type { Memory } from "../ledger/memory.ts";
import type { Passes } from "../ledger/passes.ts";
import type { Queues } from "../ledger/queues.ts";
import type { Repositories } from "../ledger/repositories.ts";
import type { Signals } from "../ledger/signals.ts";
import type { Watches } from "../ledger/watches.ts";
import type { Secrets } from "../text/secrets.ts";
import type { Turns } from "./turns.ts";

/** What is kept in Redis. It is all that the server needs. */
export interface Books {
  ledger: Ledger;
  queues: Queues;
  repositories: Repositories;
  watches: Watches;
}

/** What a worker's jobs work with. */
export interface Services extends Books {
  /** This worker's id. */
  worker: string;
  config: Config;
  log: Logger;
  secrets: Secrets;
  signals: Signals;
  capacity: Capacity<Job>;
  grants: Grants;
  passes: Passes;
  memory: Memory;
  live: Live;
  fleet: Fleet;
  /** Serves one request as it would a computer's, within this process. */
  gateway(request: Request): Response | Promise<Response>;
  github: GitHub;
  cache: RepositoryCache;
  artifacts: Artifacts;
  /** A job can change them only while it is this worker's. */
  computers: Computers;
  starts: Turns;
  /** Those that this worker has. */
  agents: Agent[];
}
