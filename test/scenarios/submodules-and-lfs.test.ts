import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { lfsObjectPath } from "../../playground/github/git/lfs.ts";
import { approve, run } from "../../playground/model/steps.ts";
import { addSubmodule, inLfs, lfsAttributes, oidOf, pointerTo } from "../steps/hosted.ts";
import { test } from "../support/world.ts";

test("case 10: a comment names a submodule that the App cannot read, and later an edit in it", async ({ world }) => {
  const { maintainer, model, github } = world;
  const { repository: lib } = await github.createRepository("lib", { installed: false });
  await github.inClone(addSubmodule("vendor/lib", "../lib.git", lib));
  const issue = await maintainer.delegates({ title: "Use the library" });
  await world.settle();
  expect(github.problems(issue)).toEqual([expect.stringContaining("vendor/lib (acme/lib)")]);

  lib.installed = true;
  model.script(run("echo mended >> vendor/lib/README.md; touch caller"), approve("Mended"));
  await maintainer.unlabels(issue);
  await world.settle();
  await maintainer.labels(issue);
  await world.settle();

  const comment = github.problems(issue).at(-1) ?? "";
  expect(comment).toContain("vendor/lib/README.md");
  const [kept = ""] = /artifacts\/\S+\/submodules\.patch/.exec(comment) ?? [];
  expect(await readFile(join(world.data, kept), "utf8")).toContain(" # lib\n+mended");
  expect(github.pullRequests()).toEqual([]);
});

test("case 11: the agent and the checks see LFS content; case 19: no hook runs on the host", async ({ world }) => {
  const { maintainer, model, github } = world;
  const proof = join(world.folder, "ran-on-the-host");
  const { repository: lib } = await github.createRepository("lib");
  await github.commit({
    ".github/factory.yml": "checks:\n  - grep -q weights copy.bin && grep -q lib lib/README.md\n",
    ".gitattributes": lfsAttributes,
    "model.bin": await inLfs(github.repository, "weights\n"),
    ".githooks/pre-commit": `#!/bin/sh\ntouch ${proof}; echo formatted > notes\n`,
  });
  await github.inClone(`chmod +x .githooks/*; git add .; ${addSubmodule("lib", "../lib", lib)}`);
  model.script(
    run("git config core.hooksPath .githooks; cat model.bin lib/README.md > copy.bin; echo untidy > notes"),
    approve("Copied"),
  );
  await maintainer.delegates({ title: "Copy the model" });
  await world.settle();

  const content = "weights\n# lib\n";
  expect(github.pullRequests()).toMatchObject([{ draft: false, files: ["copy.bin", "notes"] }]);
  expect(github.repository.checkRuns).toMatchObject([{ conclusion: "success" }]);
  expect(github.gitSays("show", "factory/issue-1:copy.bin")).toBe(pointerTo(content).trim());
  expect(await readFile(lfsObjectPath(github.repository, oidOf(content)), "utf8")).toBe(content);
  expect(github.gitSays("show", "factory/issue-1:notes")).toBe("untidy");
  expect(existsSync(proof)).toBe(false);
});
