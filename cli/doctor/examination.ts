import type { Logger } from "pino";
import type { Config } from "../../src/config/config.ts";
import type { Teardown } from "../teardown.ts";
import type { Checks } from "./checks.ts";

/** What the checks of one `factory doctor` share. */
export interface Examination {
  checks: Checks;
  config: Config;
  log: Logger;
  /** A folder that is removed at the end. */
  scratch: string;
  teardown: Teardown;
}
