import type { Config } from "../src/config/config.ts";
import type { Teardown } from "./teardown.ts";

/** What a group of commands needs of the program that it joins. */
export interface Context {
  configure(): Promise<Config>;
  teardown: Teardown;
  exit(code: number): Promise<never>;
}
