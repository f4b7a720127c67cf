import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, onTestFinished, vi } from "vitest";
import { publicWeb } from "../../src/computers/local/egress-rule.ts";
import { type LocalOptions, localComputers } from "../../src/computers/local/local-computers.ts";
import { computerContract } from "./contract.ts";
import { allLines, type Host, outputOf, testWith } from "./fixtures.ts";

function make(host: Host, options: Partial<LocalOptions> = {}) {
  return localComputers({
    // Far longer than a socket's path may be.
    folder: join(host.folder, "data".repeat(40), "computers"),
    gatewayPort: host.gateway.port,
    programs: [],
    egress: { ports: [host.site.port], resolve: async () => "127.0.0.1", permits: () => true },
    ...options,
  });
}

const test = testWith(make);

computerContract(make);

describe("what a local computer sees", () => {
  test("nothing of the host but its programs", async ({ computer }) => {
    const top = (await outputOf(computer, "ls -A /")).split("\n").filter((name) => !/^(s?bin|lib)/.test(name));
    expect(top).toEqual(["dev", "etc", "home", "opt", "proc", "run", "tmp", "usr", "workspace"]);
    expect(await outputOf(computer, "ls /home; cut -d: -f1 /etc/passwd")).toBe("agent\nagent");
    expect(await computer.run("ls -d /etc/shadow || ls -d /etc/ssl/private")).toMatchObject({ code: 2 });
  });

  test("nothing writable outside its own folders, and no inherited descriptor", async ({ computer }) => {
    const writable = "find / /usr /etc /opt /proc/sys/kernel -maxdepth 0 -writable";
    expect(await outputOf(computer, writable)).toBe("");
    expect(await outputOf(computer, "find /etc /opt/objects /proc/sys/kernel -type f -writable")).toBe("");
    expect(await outputOf(computer, "ls /proc/$$/fd; true")).toBe("0\n1\n2");
  });

  test("the running Node, npm and the given programs", async ({ host, checkout }) => {
    const bin = join(host.folder, "bin");
    await mkdir(bin);
    await writeFile(join(bin, "greet"), "#!/bin/sh\necho hello\n", { mode: 0o755 });
    const computer = await make(host, { programs: [bin] }).create({ name: "tools", checkout, allowedHosts: [] });
    onTestFinished(() => computer.release());

    expect(await outputOf(computer, "greet; node --version")).toBe(`hello\n${process.version}`);
    expect(await outputOf(computer, "npm --version")).toMatch(/^\d+\.\d+/);
    expect(await computer.run('touch "$(command -v greet)"')).toMatchObject({ code: 1 });
  });

  test("not a private folder that lies under a system folder", async ({ computer, host, checkout }) => {
    expect(await outputOf(computer, "ls /usr/share")).not.toBe("");
    vi.stubEnv("HOME", "/usr/share");
    const computers = make(host);
    vi.unstubAllEnvs();
    const covered = await computers.create({ name: "covered", checkout, allowedHosts: [] });
    expect(await outputOf(covered, "ls /usr/share")).toBe("");
  });
});

describe("what the agent leaves behind", () => {
  test("promise 4: links lead the host nowhere", async ({ computer, host }) => {
    const outside = join(host.folder, "outside");
    await mkdir(outside);
    await writeFile(join(outside, "secret"), "hush\n");
    const process = await computer.start("agent", "true");
    await allLines(process);
    await outputOf(computer, `ln -s ${outside} folder; ln -s ${outside}/secret file`);
    await outputOf(computer, `for end in in out err; do ln -sf ${outside}/secret /run/factory/agent.$end; done`);

    expect(await computer.read("/workspace/file", 100)).toBeUndefined();
    expect(await computer.read("/workspace/folder/secret", 100)).toBeUndefined();
    expect(await allLines(process)).toEqual([]);
    expect(await process.errors()).toBe("");
    await expect(computer.write({ "/workspace/folder/new": "x" })).rejects.toMatchObject({
      problem: { code: "computer_path_blocked" },
    });
    await computer.write({ "/workspace/file": "replaced" });
    expect(await outputOf(computer, "cat file")).toBe("replaced");
    await computer.release();

    expect(await readdir(outside)).toEqual(["secret"]);
    expect(await readFile(join(outside, "secret"), "utf8")).toBe("hush\n");
  });

  test("FIFOs keep the host waiting for nothing", async ({ computer }) => {
    await outputOf(computer, "mkfifo pipe /run/factory/agent.{out,err}");
    expect(await computer.read("/workspace/pipe", 100)).toBeUndefined();
    expect(await allLines(computer.attach("agent"))).toEqual([]);
    expect(await computer.attach("agent").errors()).toBe("");
    await computer.write({ "/workspace/pipe": "plain" });
    expect(await outputOf(computer, "cat pipe")).toBe("plain");
  });

  test("a tree deeper than any path can be released", async ({ computer, computers }) => {
    await outputOf(computer, `for i in {1..30}; do mkdir ${"d".repeat(200)} && cd d*; done`);
    await computer.release();
    expect(await computers.list()).toEqual([]);
  });

  test("its ~/.bashrc does not run when the sandbox starts again", async ({ computer }) => {
    await computer.write({ "/home/agent/.bashrc": "touch /workspace/ran" });
    await computer.halt();
    expect(await outputOf(computer, "git status --short")).toBe("");
  });

  test("a command that ends the launcher costs only the running commands", async ({ computer }) => {
    const launcher = await outputOf(computer, "echo $PPID");
    const lines = allLines(await computer.start("agent", "sleep 600"));
    await computer.run(`kill -KILL ${launcher}; sleep 600`).catch(() => {});
    expect(await lines).toEqual([]);
    expect(await outputOf(computer, "echo back")).toBe("back");
  });

  test("a command that freezes the launcher still times out", async ({ computer }) => {
    const exit = await computer.run("sleep 0.1; kill -STOP $PPID; sleep 600", { timeoutMs: 500 });
    expect(exit.code).toBeNull();
  });
});

describe("the proxy", () => {
  test("tunnels to an allowed host, on open ports only", async ({ computer, host }) => {
    const tunnel = "curl -sS --proxytunnel http://allowed.test";
    expect(await outputOf(computer, `${tunnel}:${host.site.port}/in`)).toBe("site /in");
    expect((await computer.run(`${tunnel}:${host.gateway.port}/in`)).output).toContain("403");
    expect(host.gateway.requests).toEqual([]);
    expect(await computer.refusedHosts()).toEqual([`allowed.test:${host.gateway.port}`]);
  });

  test("answers 502 for a host that is down, and survives a request that is not one", async ({ host, checkout }) => {
    const egress = { ...publicWeb, resolve: () => Promise.reject(new Error("No such name")) };
    const computer = await make(host, { egress }).create({ name: "down", checkout, allowedHosts: ["a.test"] });
    onTestFinished(() => computer.release());

    const status = "curl -s -o /dev/null -w '%{http_code} '";
    expect(await outputOf(computer, `${status} $HTTP_PROXY/relative; ${status} http://a.test`)).toBe("502 502");
    expect(await computer.refusedHosts()).toEqual([]);
  });

  test("refuses an allowed name whose address is not public", async ({ host, checkout }) => {
    const egress = { ...publicWeb, ports: [host.site.port], resolve: async () => "127.0.0.1" };
    const computer = await make(host, { egress }).create({ name: "inward", checkout, allowedHosts: ["a.test"] });
    onTestFinished(() => computer.release());

    expect(await outputOf(computer, `curl -sS http://a.test:${host.site.port}`)).toContain("not public");
    expect(host.site.requests).toEqual([]);
  });

  test.for([
    ["93.184.216.34", true],
    ["2606:4700::1", true],
    ...["0.0.0.0", "10.1.2.3", "100.64.0.1", "127.0.0.2", "169.254.1.1", "172.31.0.1", "192.168.1.1"].map(refused),
    ...["::", "::1", "::ffff:127.0.0.1", "64:ff9b::a00:1", "2002:a00:1::", "fd00::1", "fe80::1"].map(refused),
  ] as [string, boolean][])("counts %s as public: %s", ([address, expected]) => {
    expect(publicWeb.permits(address)).toBe(expected);
  });

  function refused(address: string) {
    return [address, false];
  }
});

describe("bad input", () => {
  test("a name or path that leads elsewhere is refused", async ({ computer, computers }) => {
    await expect(computers.open("../one")).rejects.toThrow("is not a name");
    await expect(computer.start("../agent", "true")).rejects.toThrow("is not a name");
    await expect(computer.read("/workspace/../spec.json", 1)).rejects.toThrow("give an absolute path under");
  });

  test("a commit that the cache lacks leaves no computer", async ({ computers, checkout }) => {
    const spec = { name: "lost", checkout: { ...checkout, commit: "1".repeat(40) }, allowedHosts: [] };
    await expect(computers.create(spec)).rejects.toThrow("Could not check out");
    expect(await computers.list()).toEqual([]);
  });

  test("a missing folder of programs is named", async ({ host, checkout }) => {
    const computers = make(host, { programs: [join(host.folder, "nowhere")] });
    await expect(computers.create({ name: "lost", checkout, allowedHosts: [] })).rejects.toThrow("nowhere");
    await expect(computers.verify()).rejects.toMatchObject({ problem: { code: "computer_program_missing" } });
  });
});

describe("verify", () => {
  test("passes where computers work", async ({ computers }) => {
    await expect(computers.verify()).resolves.toBeUndefined();
  });

  test.for([
    ["bubblewrap_missing", undefined],
    ["bubblewrap_too_old", "echo bubblewrap 0.6.1"],
    ["user_namespaces_blocked", '[ "$1" = --version ] && echo bubblewrap 0.11.0'],
  ])("says %s", async ([code, script], { host, computers }) => {
    if (script) await writeFile(join(host.folder, "bwrap"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    vi.stubEnv("PATH", host.folder);
    const fault = await computers.verify().catch((error) => error);
    vi.unstubAllEnvs();
    expect(fault).toMatchObject({ problem: { code } });
  });
});
