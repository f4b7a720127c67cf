import type { Redis } from "ioredis";
import { onTestFinished } from "vitest";
import type { Desk } from "../../cli/target/desk.ts";
import { Teardown } from "../../cli/teardown.ts";
import { readConfig } from "../../src/config/config.ts";

/** A desk that keeps what is written to it. `run` gives what one command printed, and its exit code. */
export function deskOn(redis: Redis, settings: Record<string, string | undefined> = {}) {
  const teardown = new Teardown();
  onTestFinished(() => teardown.run());
  const config = readConfig(settings);

  function start(command: (desk: Desk) => Promise<number>) {
    const printed = { out: "", warned: "" };
    const write = async (text: string) => {
      printed.out += text;
      return true;
    };
    const warn = (text: string) => {
      printed.warned += `${text}\n`;
    };
    return { printed, ended: command({ config, redis, teardown, write, warn }).then((code) => ({ code, ...printed })) };
  }
  const run = (command: (desk: Desk) => Promise<number>) => start(command).ended;
  return { start, run, json: async (command: (desk: Desk) => Promise<number>) => JSON.parse((await run(command)).out) };
}
