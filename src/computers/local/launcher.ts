import type { Environment } from "../computer.ts";

interface LauncherSettings {
  ports: number[];
  workspace: string;
  baseEnv: Environment;
  tailBytes: number;
}

export interface Launch {
  command: string;
  env: Environment;
  /** For a detached process: the path that its `.in`, `.out` and `.err` files share. */
  streams?: string;
}

export type Order = { id: number; launch: Launch } | { id: number; kill: true };

export type Report =
  | { id: number; event: "started" }
  | { id: number; event: "failed"; reason: string }
  | { id: number; event: "ended"; code: number | null; output: string };

/** The launcher as a script for `node -e`. */
export function launcherScript(settings: LauncherSettings): string {
  return `(${launcher})(${JSON.stringify(settings)})`;
}

/**
 * The first program in a sandbox. It hands the host a listening socket for each port, then takes orders on stdin and
 * reports on stdout. It travels as source text, so it can use nothing from outside its own body.
 */
function launcher({ ports, workspace, baseEnv, tailBytes }: LauncherSettings): void {
  const { execFileSync, spawn } = process.getBuiltinModule("node:child_process");
  const fs = process.getBuiltinModule("node:fs");
  const net = process.getBuiltinModule("node:net");
  const readline = process.getBuiltinModule("node:readline");
  const timers = process.getBuiltinModule("node:timers/promises");
  const groups = new Map<number, number>();

  // Agents tidy up with `pkill node`.
  process.title = "launcher";

  for (const port of ports) {
    const server = net.createServer();
    server.listen(port, "127.0.0.1", () => process.send?.(port, server));
    process.once("disconnect", () => server.close());
  }

  // The host hangs up once it has the sockets. Until they are closed here, a command's connection could go astray.
  process.once("disconnect", () => {
    readline.createInterface({ input: process.stdin }).on("line", (line) => obey(JSON.parse(line)));
  });

  function obey(order: Order): void {
    try {
      if ("launch" in order) launch(order.id, order.launch);
      else kill(order.id);
    } catch (error) {
      report({ id: order.id, event: "failed", reason: String(error) });
    }
  }

  function launch(id: number, { command, env, streams }: Launch): void {
    const output = streams ? undefined : openNameless(id);
    const files = streams ? openStreams(streams) : undefined;
    const child = spawn("/bin/bash", ["-c", command], {
      cwd: workspace,
      env: { ...baseEnv, ...env },
      stdio: files ? [files.in, "pipe", files.err] : ["ignore", output, output],
      detached: true,
    });
    for (const file of files ? [files.in, files.err] : []) fs.closeSync(file);
    const drain = files && child.stdout && copy(child.stdout, files.out);
    if (child.pid) groups.set(id, child.pid);

    child.on("spawn", () => report({ id, event: "started" }));
    child.on("error", (error) => report({ id, event: "failed", reason: String(error) }));
    child.on("exit", async (code) => {
      groups.delete(id);
      await drain?.();
      report({ id, event: "ended", code, output: output ? takeTail(output) : "" });
    });
  }

  /**
   * An agent whose write fails on a full disk works on, and never prints again. So it gets a pipe, which makes it wait
   * for room. Gives a wait for what it has printed, which a child that still holds the pipe cannot prolong.
   */
  function copy(from: AsyncIterable<Buffer>, file: number): () => Promise<void> {
    let stuck = false;
    async function pump(): Promise<void> {
      for await (let chunk of from) {
        while (chunk.length > 0) {
          try {
            chunk = chunk.subarray(fs.writeSync(file, chunk));
            stuck = false;
          } catch {
            stuck = true;
            await timers.setTimeout(200);
          }
        }
      }
      fs.closeSync(file);
    }
    const copied = pump();
    return async () => {
      do await Promise.race([copied, timers.setTimeout(500)]);
      while (stuck);
    };
  }

  function kill(id: number): void {
    const group = groups.get(id);
    if (group) process.kill(-group, "SIGKILL");
  }

  /** A file rather than a pipe, so that a service which the command leaves behind can go on writing. */
  function openNameless(id: number): number {
    const path = `/tmp/.output-${id}`;
    const file = fs.openSync(path, "a+");
    fs.unlinkSync(path);
    return file;
  }

  function openStreams(path: string): { in: number; out: number; err: number } {
    for (const end of ["in", "out", "err"]) fs.rmSync(`${path}.${end}`, { force: true });
    execFileSync("mkfifo", [`${path}.in`]);
    // Holding the FIFO open for writing too keeps the process from seeing its end between two senders.
    return {
      in: fs.openSync(`${path}.in`, "r+"),
      out: fs.openSync(`${path}.out`, "a"),
      err: fs.openSync(`${path}.err`, "a"),
    };
  }

  function takeTail(file: number): string {
    const tail = Buffer.alloc(tailBytes);
    const length = fs.readSync(file, tail, 0, tailBytes, Math.max(0, fs.fstatSync(file).size - tailBytes));
    fs.closeSync(file);
    return tail.toString("utf8", 0, length);
  }

  function report(message: Report): void {
    process.stdout.write(`${JSON.stringify(message)}\n`);
  }
}
