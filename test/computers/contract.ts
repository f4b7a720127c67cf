import { randomBytes } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, vi } from "vitest";
import { maxLineBytes, places, tailBytes } from "../../src/computers/computer.ts";
import { allLines, follow, type MakeComputers, type Network, outputOf, testWith } from "./fixtures.ts";

/** Holds a lock for as long as it lives, in a session of its own. */
const startDaemon = "mkfifo ~/up; setsid flock ~/lock sh -c 'echo > ~/up; exec sleep 600' & cat ~/up";
const daemonIsGone = "flock --nonblock ~/lock true";

/** What every kind of computer must do. */
export function computerContract(make: MakeComputers, network: Network = {}): void {
  const test = testWith(make, network);

  describe("the workspace", () => {
    test("is a clean work tree of the commit, with its history and no remote", async ({ computer, checkout }) => {
      expect(await outputOf(computer, "pwd")).toBe(places.workspace);
      expect(await outputOf(computer, "git rev-parse HEAD")).toBe(checkout.commit);
      expect(await outputOf(computer, "git status --short --branch")).toBe(`## ${checkout.branch}`);
      expect(await outputOf(computer, "git log --format=%s")).toBe("Second\nFirst");
      expect(await outputOf(computer, "./build.sh; readlink link")).toBe("built\nREADME.md");
      expect(await outputOf(computer, "git config --list")).not.toMatch(/remote|token/);
    });

    test("lets the agent commit", async ({ computer }) => {
      await outputOf(computer, "echo more >> README.md && git commit -am Third");
      expect(await outputOf(computer, "git log -1 --format=%s")).toBe("Third");
    });

    test("takes a branch's name as text", async ({ computers, checkout }) => {
      const branch = "a'$(id)\"b";
      const computer = await computers.create({ name: "odd", checkout: { ...checkout, branch }, allowedHosts: [] });
      expect(await outputOf(computer, "git branch --show-current")).toBe(branch);
    });
  });

  describe("run", () => {
    test("gives the exit code and both outputs", async ({ computer }) => {
      const exit = await computer.run('echo "$WORD"; echo oops >&2; cat; exit 3', { env: { WORD: "$(é) 'a'" } });
      expect(exit).toEqual({ code: 3, output: "$(é) 'a'\noops\n" });
    });

    test("keeps only the tail of a long output", async ({ computer }) => {
      const { output } = await computer.run("seq 500000");
      expect(output.length).toBeLessThanOrEqual(tailBytes);
      expect(output).toMatch(/499999\n500000\n$/);
    });

    test("kills a command and its children at the timeout", async ({ computer }) => {
      expect(await computer.run("flock ~/lock sleep 600 & wait", { timeoutMs: 200 })).toMatchObject({ code: null });
      expect(await computer.run("flock --wait 5 ~/lock true")).toMatchObject({ code: 0 });
    });

    test("rejects with the signal's reason, and runs nothing once aborted", async ({ computer }) => {
      const stop = new AbortController();
      await outputOf(computer, "mkfifo ~/up");
      const running = computer.run("echo > ~/up; sleep 600", { signal: stop.signal }).catch((error) => error);
      await outputOf(computer, "cat ~/up");
      stop.abort(new Error("Stopped"));

      expect(await running).toBe(stop.signal.reason);
      await expect(computer.run("touch late", { signal: stop.signal })).rejects.toThrow("Stopped");
      expect(await computer.read("/workspace/late", 1)).toBeUndefined();
    });

    test("leaves a service running for the next command", async ({ computer }) => {
      const service = `require("http").createServer((_, r) => r.end("up")).listen(3000, () => console.log())`;
      await outputOf(computer, `mkfifo ~/up; node -e '${service}' > ~/up & head -1 ~/up`);
      expect(await outputOf(computer, "curl -sS http://localhost:3000")).toBe("up");
    });

    test("rejects a command that cannot start, and takes the next", async ({ computer }) => {
      await expect(computer.run(`: ${"x".repeat(3_000_000)}`)).rejects.toThrow();
      expect(await outputOf(computer, "echo fine")).toBe("fine");
    });
  });

  describe("a started process", () => {
    test("answers each line as it is sent", async ({ computer }) => {
      const process = await computer.start("echo", 'while read -r line; do echo "$SAY $line"; done', { SAY: "got" });
      const lines = follow(process);
      await process.send("é");
      expect((await lines.next()).value).toEqual({ text: "got é", next: 7 });
      await process.send("two");
      expect((await lines.next()).value).toEqual({ text: "got two", next: 15 });
      await lines.return?.();
    });

    test("gets long lines whole and in order", async ({ computer }) => {
      const process = await computer.start("head", "head -3");
      const sent = ["€", "b", "c"].map((letter) => letter.repeat(300_000));
      await Promise.all(sent.map((line) => process.send(line)));
      expect((await allLines(process)).map((line) => line.text)).toEqual(sent);
    });

    test("ends its lines when it exits, and keeps its stderr apart", async ({ computer }) => {
      const process = await computer.start("brief", "echo one; echo oops >&2; echo two; printf unfinished; exit 1");
      expect((await allLines(process)).map((line) => line.text)).toEqual(["one", "two"]);
      expect(await process.errors()).toBe("oops\n");
      await expect(process.send("anyone?")).rejects.toThrow();
    });

    test("rejects a send that it never reads, though a child still holds its input", async ({ computer }) => {
      const process = await computer.start("deaf", "setsid sleep 600 <&0 & head -c 1");
      await expect(process.send("x".repeat(1_000_000))).rejects.toThrow();
    });

    test("stops being followed on the signal", async ({ computer }) => {
      const stop = new AbortController();
      const next = follow(await computer.start("quiet", "sleep 600"), 0, stop.signal).next();
      stop.abort();
      expect(await next).toMatchObject({ done: true });
    });

    test("can be taken over by another worker, from an offset", async ({ computer, otherWorker }) => {
      await computer.start("agent", "echo first; head -1");
      const process = (await otherWorker.open("one"))?.attach("agent");
      await process?.send("second");
      expect(process && (await allLines(process, 6))).toEqual([{ text: "second", next: 13 }]);
    });

    test("starts afresh under a name that has ended", async ({ computer }) => {
      await allLines(await computer.start("agent", "echo old"));
      expect(await allLines(await computer.start("agent", "echo new"))).toEqual([{ text: "new", next: 4 }]);
    });

    test("has an overlong line cut short", async ({ computer }) => {
      const process = await computer.start("flood", `head -c ${2 * maxLineBytes} /dev/zero; echo; echo after`);
      const lines = await allLines(process);
      expect(lines.map(({ text, next }) => [text.length, next])).toEqual([
        [maxLineBytes, 2 * maxLineBytes + 1],
        [5, 2 * maxLineBytes + 7],
      ]);
    });
  });

  describe("files", () => {
    test("are written with their folders, and belong to the agent", async ({ computer }) => {
      await computer.write({ [`${places.packet}/a/b.md`]: "é", "/tmp/bytes": Uint8Array.of(0, 255) });
      await outputOf(computer, "cat /tmp/bytes >> ~/packet/a/b.md");
      expect([...((await computer.read(`${places.packet}/a/b.md`, 100)) ?? [])]).toEqual([0xc3, 0xa9, 0, 255]);
    });

    test("are read up to a limit, and are undefined when missing", async ({ computer }) => {
      expect(await computer.read("/workspace/README.md", 2)).toHaveLength(2);
      expect(await computer.read("/workspace/no/such", 2)).toBeUndefined();
    });

    test("travel whole, however large or empty", async ({ computer }) => {
      const bytes = randomBytes(3_000_000);
      await computer.write({ "/tmp/large": bytes, "/tmp/$(empty) '": "" });
      expect(bytes.equals((await computer.read("/tmp/large", 4_000_000)) ?? Buffer.of())).toBe(true);
      expect(await computer.read("/tmp/$(empty) '", 1)).toHaveLength(0);
    });

    test("are never reached through a link or a FIFO", async ({ computer }) => {
      await outputOf(computer, "mkdir real; echo kept > real/a; ln -s real folder; ln -s real/a file; mkfifo pipe");
      for (const path of ["file", "folder/a", "pipe", "real"]) {
        expect(await computer.read(`/workspace/${path}`, 100)).toBeUndefined();
      }
      await expect(computer.write({ "/workspace/folder/a": "x" })).rejects.toMatchObject({
        problem: { code: "computer_path_blocked", detail: "/workspace/folder/a" },
      });
      await computer.write({ "/workspace/file": "new ", "/workspace/pipe": "plain " });
      expect(await outputOf(computer, "cat file pipe real/a")).toBe("new plain kept");
    });
  });

  describe("isolation", () => {
    test("promise 2: the host's environment and files stay outside", async ({ computers, checkout, host }) => {
      vi.stubEnv("MODEL_KEY", "hush-hush");
      onTestFinished(() => void vi.unstubAllEnvs());
      const secret = join(host.folder, "secret");
      await writeFile(secret, "hush-hush");
      const computer = await computers.create({ name: "curious", checkout, allowedHosts: [] });

      const { output } = await computer.run(`env; cat /proc/[0-9]*/environ ${secret}`);
      expect(output).toContain(`HOME=${places.home}`);
      expect(output).not.toContain("hush-hush");
      expect(await outputOf(computer, "id -u")).not.toBe("0");
    });

    test("computers share no files", async ({ computer, computers, checkout }) => {
      const other = await computers.create({ name: "two", checkout, allowedHosts: [] });
      await outputOf(computer, "touch mark ~/mark /tmp/mark /dev/shm/mark");
      expect(await outputOf(other, "find /workspace ~ /tmp /dev/shm ! -readable -prune -o -name mark -print")).toBe("");
    });

    test("the gateway is reachable, and no other port", async ({ computer, host }) => {
      expect(await outputOf(computer, `curl -sS ${computer.gatewayUrl}/v1`)).toBe("gateway /v1");
      expect(await computer.run(`curl -fm 3 http://127.0.0.1:${host.site.port}`)).not.toMatchObject({ code: 0 });
      expect(host.site.requests).toEqual([]);
    });

    test.skipIf(network.sitePort === false)("allowed hosts are reachable", async ({ computer, host }) => {
      const port = network.sitePort ?? host.site.port;
      await outputOf(computer, `curl -fsSm 5 http://allowed.test:${port}`);
      await outputOf(computer, `curl -fsSm 5 --proxytunnel http://a.wild.allowed.test:${port}`);
      expect(await computer.refusedHosts()).toEqual([]);
    });

    test("other hosts are refused, and named", async ({ computer, host, otherWorker }) => {
      const port = network.sitePort || host.site.port;
      for (const url of ["http://wild.allowed.test", "https://notallowed.test", "http://wild.allowed.test"]) {
        expect((await computer.run(`curl -fsSm 5 ${url}:${port}`)).output).toContain("403");
      }
      expect(await computer.run(`curl -m 3 --noproxy '*' wild.allowed.test:${port}`)).not.toMatchObject({ code: 0 });
      expect(host.site.requests).toEqual([]);
      expect(await (await otherWorker.open("one"))?.refusedHosts()).toEqual(["wild.allowed.test", "notallowed.test"]);
    });

    test("the agent cannot change the checkout's objects", async ({ computer }) => {
      expect(await outputOf(computer, `ls ${places.objects}`)).toContain("pack");
      expect(await outputOf(computer, `find ${places.objects} -writable`)).toBe("");
    });
  });

  describe("its life", () => {
    test("halt ends every process and keeps the files", async ({ computer }) => {
      await outputOf(computer, `echo kept > /tmp/note; ${startDaemon}`);
      const lines = allLines(await computer.start("agent", "sleep 600"));
      expect(await computer.run(daemonIsGone)).toMatchObject({ code: 1 });

      await computer.halt();
      expect(await lines).toEqual([]);
      expect(await outputOf(computer, `${daemonIsGone} && cat /tmp/note`)).toBe("kept");
    });

    test("another worker can halt it", async ({ computer, otherWorker }) => {
      await outputOf(computer, startDaemon);
      await (await otherWorker.open("one"))?.halt();
      expect(await computer.run(daemonIsGone)).toMatchObject({ code: 0 });
    });

    test("outlives the worker that made it", async ({ computer, computers, otherWorker }) => {
      await outputOf(computer, "echo work > draft");
      await computers.close();
      expect(await otherWorker.list()).toEqual(["one"]);
      expect(await outputOf(await otherWorker.open("one"), "git status --short")).toBe("?? draft");
    });

    test("is replaced by another of its name", async ({ computer, computers, checkout }) => {
      await outputOf(computer, "touch old");
      const fresh = await computers.create({ name: "one", checkout, allowedHosts: [] });
      expect(await outputOf(fresh, "git status --short")).toBe("");
      expect(await computers.list()).toEqual(["one"]);
    });

    test("release removes it, whatever it left, and can be repeated", async ({ computer, computers }) => {
      await outputOf(computer, "mkdir -p a/b && touch a/b/c && chmod 000 a/b a ~");
      const lines = allLines(await computer.start("agent", "sleep 600"));
      await computer.release();
      await computer.release();

      expect(await lines).toEqual([]);
      expect(await computers.list()).toEqual([]);
      expect(await computers.open("one")).toBeUndefined();
      await expect(computer.run("true")).rejects.toThrow();
    });
  });
}
