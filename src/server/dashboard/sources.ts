import type { Logger } from "pino";
import type { Artifacts } from "../../artifacts/artifacts.ts";
import type { Board } from "../../ledger/board.ts";
import type { Fleet } from "../../ledger/fleet.ts";
import type { Ledger } from "../../ledger/ledger.ts";
import type { Live } from "../../ledger/live.ts";
import type { Signals } from "../../ledger/signals.ts";
import type { Secrets } from "../../text/secrets.ts";

/** What the dashboard reads. Nothing here can write. */
export interface Sources {
  board: Pick<Board, "all">;
  ledger: Pick<Ledger, "read" | "receipts">;
  live: Pick<Live, "since">;
  fleet: Pick<Fleet, "workers">;
  artifacts: Pick<Artifacts, "load">;
  signals: Signals;
  secrets: Secrets;
  log: Logger;
}

/** A file in `templates/dashboard/`, and what it is filled with. */
export interface Page {
  template: string;
  values: object;
  /** The signals that mean that it has changed. */
  subjects?: string[];
  status?: 404 | 500;
}
