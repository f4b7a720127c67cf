import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { afterAll, expect, test } from "vitest";
import { noRoom, roomScript } from "../../src/computers/open-sandbox/scripts.ts";

const disk = mkdtempSync(join(tmpdir(), "small-disk-"));
afterAll(() => rmSync(disk, { recursive: true }));

/** What to put before a command, so that it has an empty tmpfs at `disk`. */
const mount = 'mount -t tmpfs -o size=40m,nr_inodes=1000 none "$0"; exec "$@"';
const onSmallDisk = ["-Urm", "sh", "-ec", mount, disk];
const fill = "cat /dev/zero > ballast";
const useEveryInode = "touch {1..2000}";

test("a failure on a full disk is no result, and a command that only says that it is full has failed", async () => {
  const recipes = [
    { setup: [fill] },
    { checks: [fill] },
    { checks: [useEveryInode] },
    { checks: [`${fill} || true`] },
    { checks: ["echo 'ENOSPC: No space left on device'; echo > /dev/full"] },
  ];
  const { stdout } = await execa("unshare", [...onSmallDisk, process.execPath, "test/computers/try-recipes.ts"], {
    env: { FOLDER: join(disk, "computers"), RECIPES: JSON.stringify(recipes) },
  });

  const full = "computer_disk_full";
  expect(stdout.split("\n")).toEqual([full, full, full, "passed", "failed"]);
});

test.for([
  ["true", 0],
  [fill, noRoom],
  [useEveryInode, noRoom],
] as const)("after `%s`, OpenSandbox's question about room exits %i", async ([before, code]) => {
  const script = `cd "$0"; ${before}; ${roomScript}`;
  const { exitCode } = await execa("unshare", [...onSmallDisk, "bash", "-c", script, disk], { reject: false });
  expect(exitCode).toBe(code);
});
