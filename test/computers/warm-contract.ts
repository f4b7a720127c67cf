import { join } from "node:path";
import { execa } from "execa";
import { describe, expect } from "vitest";
import { type Computers, places } from "../../src/computers/computer.ts";
import type { Checkout } from "../../src/core/checkout.ts";
import { collect } from "../../src/steps/collect.ts";
import { type MakeComputers, type Network, outputOf, testWith } from "./fixtures.ts";

const from = "7-key";

/** Keeps the checkout's first commit, with something installed in the workspace and in the home. */
export async function keepFirst(computers: Computers, checkout: Checkout): Promise<string> {
  const { stdout: commit } = await execa({ cwd: join(checkout.objects, "..") })`git rev-parse HEAD~`;
  const first = { ...checkout, commit, branch: "first" };
  const maker = await computers.create({ name: "maker", checkout: first, allowedHosts: [] });
  await outputOf(maker, "mkdir deps; echo '*' > deps/.gitignore; echo kept | tee deps/a ~/cache /tmp/scratch");
  await computers.warmStarts?.keep("maker", from);
  return from;
}

/** What every kind of computer that keeps warm starts must do. */
export function warmContract(make: MakeComputers, network: Network = {}): void {
  const test = testWith(make, network);

  describe("a warm start", () => {
    test("gives each computer its own copy, moved to its commit", async ({ computers, otherWorker, checkout }) => {
      const spec = { checkout, allowedHosts: [], from: await keepFirst(computers, checkout) };
      expect(await computers.list()).toEqual([]);
      expect(await otherWorker.warmStarts?.list()).toEqual([{ key: from, keptAt: expect.any(Number) }]);

      const one = await computers.create({ ...spec, name: "one" });
      expect(await outputOf(one, "git status --short --branch")).toBe(`## ${checkout.branch}`);
      expect(await outputOf(one, "git log --all --format=%s; ./build.sh")).toBe("Second\nFirst\nbuilt");
      expect(await outputOf(one, "git branch --format='%(refname:short)'; ls /tmp")).not.toMatch(/first|scratch/);
      expect(Buffer.from((await one.read(`${places.workspace}/deps/a`, 9)) ?? []).toString()).toBe("kept\n");

      await one.write({ [`${places.home}/cache`]: "written\n" });
      expect(await outputOf(one, "cat ~/cache; rm -r deps; echo Howdy > README.md")).toBe("written");
      expect(await one.read(`${places.workspace}/deps/a`, 9)).toBeUndefined();
      const two = await computers.create({ ...spec, name: "two" });
      expect(await outputOf(two, "cat deps/a ~/cache README.md")).toBe("kept\nkept\nHello");
    });

    test("promise 7: dropping it takes no file from a computer", async ({ computers, otherWorker, checkout }) => {
      const spec = { checkout, allowedHosts: [], from: await keepFirst(computers, checkout) };
      const one = await computers.create({ ...spec, name: "one" });
      await outputOf(one, "cat README.md; test ! -e visit");
      await otherWorker.warmStarts?.drop([from]);
      expect(await computers.warmStarts?.list()).toEqual([]);

      const visitor = await otherWorker.open("one");
      await outputOf(visitor, "echo Howdy > README.md; echo came > visit");
      expect(await outputOf(one, "cat README.md visit")).toBe("Howdy\ncame");
      await visitor?.halt();
      expect(await outputOf(one, "cat deps/a ~/cache")).toBe("kept\nkept");
      const { patch } = await collect(one, checkout.commit);
      expect(
        Buffer.from(patch)
          .toString()
          .match(/(?<=^\+)\w+/gm),
      ).toEqual(["Howdy", "came"]);

      const cold = await computers.create({ ...spec, name: "cold" });
      expect(await outputOf(cold, "ls")).toBe("README.md\nbuild.sh\nlink");
    });
  });
}
