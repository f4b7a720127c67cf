import { existsSync } from "node:fs";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished, vi } from "vitest";
import { localComputers } from "../../src/computers/local/local-computers.ts";
import { type Host, outputOf, testWith } from "./fixtures.ts";
import { keepFirst, warmContract } from "./warm-contract.ts";

function make(host: Host) {
  return localComputers({ folder: join(host.folder, "data/computers"), gatewayPort: host.gateway.port, programs: [] });
}

const test = testWith(make);

warmContract(make);

test("a warm start's files go with its last computer, and so does what a crash left", async ({
  computers,
  checkout,
  host,
}) => {
  const files = join(host.folder, "data/warm-starts/files");
  const from = await keepFirst(computers, checkout);
  const kept = await readdir(files);
  await mkdir(join(files, "half-made/workspace"), { recursive: true });
  const computer = await computers.create({ name: "one", checkout, allowedHosts: [], from });
  expect(await outputOf(computer, `curl -sS ${computer.gatewayUrl}/a`)).toBe("gateway /a");
  await computers.warmStarts?.drop([]);
  expect(await readdir(files)).toEqual(kept);

  await computers.warmStarts?.drop([from]);
  await computer.release();
  await computers.warmStarts?.drop([]);
  expect(await readdir(files)).toEqual([]);
});

test("a computer starts cold if its warm start is damaged", async ({ computers, checkout, host }) => {
  const from = await keepFirst(computers, checkout);
  await rm(join(host.folder, "data/warm-starts/files"), { recursive: true });
  const computer = await computers.create({ name: "one", checkout, allowedHosts: [], from });
  expect(await outputOf(computer, "ls")).toBe("README.md\nbuild.sh\nlink");
});

test("with a bubblewrap that has no overlays, a computer gets a copy", async ({ computers, checkout, host }) => {
  const { stdout: real } = execaSync("sh", ["-c", "command -v bwrap"]);
  const older = `#!/bin/sh\ncase "$*" in *--overlay-src*) exit 1;; esac\nexec ${real} "$@"\n`;
  await writeFile(join(host.folder, "bwrap"), older, { mode: 0o755 });
  vi.stubEnv("PATH", `${host.folder}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());

  const from = await keepFirst(computers, checkout);
  const computer = await computers.create({ name: "one", checkout, allowedHosts: [], from });
  await computers.warmStarts?.drop([from]);
  expect(await outputOf(computer, "cat deps/a ~/cache; git status --short; ./build.sh")).toBe("kept\nkept\nbuilt");
  expect(existsSync(join(host.folder, "data/computers/one/workspace/deps/a"))).toBe(true);
});
