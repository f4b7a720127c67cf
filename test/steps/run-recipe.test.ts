import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { localComputers } from "../../src/computers/local/local-computers.ts";
import { markInherited } from "../../src/core/proof.ts";
import { tryRecipe } from "../../src/steps/run-recipe.ts";
import { makeOrigin } from "../git/origin.ts";

async function trial(setup: string[], checks: string[], minutes = 1) {
  const { repository, base, folder } = await makeOrigin();
  const computers = localComputers({ folder: join(folder, "computers"), gatewayPort: undefined, programs: [] });
  onTestFinished(() => computers.close());
  const spec = { name: "a", checkout: repository.checkout(base, "work"), allowedHosts: [] };
  const { signal } = new AbortController();
  const { results } = await tryRecipe(computers, spec, { setup, checks }, { minutes, signal });
  expect(await computers.list()).toEqual([]);
  return results;
}

test("every check runs, and no failure hides behind a later line or a pipe", async () => {
  const results = await trial([], ["false\ntrue", "false | cat", "true"]);
  expect(results.map(({ status }) => status)).toEqual(["failed", "failed", "passed"]);
});

test("nothing runs after a failed setup", async () => {
  const results = await trial(["false", "true"], ["true"]);
  expect(results.map(({ status }) => status)).toEqual(["failed", "skipped", "skipped"]);
});

test("only the end of a long log is kept, as plain text", async () => {
  const [result] = await trial([], ["seq 500000; printf '\\033[31mred\\033[0m\\0'; exit 3"]);
  expect(result?.tail).toMatch(/500000\nred\n\[Exit code 3\.\]$/);
  expect(result?.tail.length).toBeLessThan(9000);
});

test("a command that hangs is ended, gets no second try, and is not excused by a base that only fails", async () => {
  const results = await trial([], ["test -e tried || { touch tried; sleep 600; }"], 0.02);
  expect(results).toMatchObject([{ status: "failed", timedOut: true, tail: expect.stringContaining("at the limit") }]);

  expect(markInherited(results, await trial([], ["false"]))).toMatchObject([{ status: "failed" }]);
  expect(markInherited(results, results)).toMatchObject([{ status: "inherited" }]);
});
