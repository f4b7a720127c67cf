import { EventEmitter, once } from "node:events";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { packaged } from "../src/text/packaged.ts";

export interface LogLine {
  level: number;
  msg?: string;
  url?: string;
}

interface Launch {
  /** The `factory` command to run. */
  command: string;
  folder: string;
  env: Record<string, string | undefined>;
  onLog(line: LogLine): void;
}

export interface FactoryProcess {
  pid: number;
  /** Where it takes webhooks, if it does. */
  url: string | undefined;
  exited: Promise<unknown>;
  stop(): Promise<void>;
}

const warning = 40;

/** Runs the real, built Factory, and resolves once it is ready. It ends when this process does. */
export async function launch({ command, folder, env, onLog }: Launch): Promise<FactoryProcess> {
  const child = execa("setpriv", ["--pdeathsig", "TERM", process.execPath, packaged("dist/cli/factory.js"), command], {
    cwd: folder,
    env,
    extendEnv: false,
    // Out of the terminal's process group, so that Ctrl-C reaches it once, through `stop`.
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
    buffer: false,
    reject: false,
  });

  const progress = new EventEmitter();
  createInterface(child.stdout).on("line", (text) => {
    const line: LogLine = JSON.parse(text);
    onLog(line);
    if (line.msg === "Factory is ready") progress.emit("ready", line.url);
  });
  const ready = await Promise.race([once(progress, "ready"), child.then(() => undefined)]);
  if (!ready || !child.pid) throw new Error("Factory did not start. Its reason is above.");

  return {
    pid: child.pid,
    url: ready[0],
    exited: child,
    async stop(): Promise<void> {
      child.kill();
      await child;
    },
  };
}

export function showTrouble(line: LogLine): void {
  if (line.level >= warning) console.error(JSON.stringify(line));
}
