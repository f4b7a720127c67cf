import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { lfsObjectPath } from "../../playground/github/git/lfs.ts";
import { contentBehind } from "../../src/git/lfs/objects.ts";
import { collect } from "../../src/steps/collect.ts";
import { restore } from "../../src/steps/restore.ts";
import { outputOf } from "../computers/fixtures.ts";
import { details, fault } from "../git/origin.ts";
import { hosted, inLfs, kinds, lfsAttributes, oidOf, pointerTo } from "./hosted.ts";

test.each(kinds)("case 11: a %s computer sees content, and the push holds pointers and objects", async (kind) => {
  const { github, cache, repository, head, computerAt } = await hosted(kind);
  await github.commit({
    ".gitattributes": lfsAttributes.replace("\n", "\r\n"),
    ".lfsconfig": `[lfs]\nurl = ${github.api}/elsewhere\n`,
    "read.bin": await inLfs(github.repository, "read\n"),
    "edit.bin": await inLfs(github.repository, "old\n"),
    "plain.bin": "committed without LFS\n",
    "example.txt": pointerTo("only looks like one"),
  });
  const base = await head();
  const first = await computerAt(base);
  expect(await outputOf(first, "cat read.bin edit.bin; git status --short -- read.bin edit.bin")).toBe("read\nold");
  await outputOf(
    first,
    "git update-index --assume-unchanged plain.bin; echo new > edit.bin; git stash -q; git stash pop",
  );
  await outputOf(first, "echo added > 'a b.bin'; touch empty.bin");

  // A rework pass starts from the patch alone.
  const second = await computerAt(base, "b");
  expect(await restore(second, (await collect(first, base)).patch)).toBe("earlier work");
  const candidate = await collect(second, base);
  expect((await repository.admit(candidate)).paths).toEqual(["a b.bin", "edit.bin", "empty.bin"]);

  const { sha } = await repository.commit({ ...details, candidate, onto: base });
  expect(await outputOf(await computerAt(sha), "cat edit.bin 'a b.bin' empty.bin")).toBe("new\nadded");
  const git = await cache.git(github.repository.id);
  expect(`${await contentBehind(git, Buffer.from(pointerTo("new\n")))}`).toBe("new\n");
  await repository.push({ branch: "work", sha, expected: undefined });
  for (const [path, content] of Object.entries({ "edit.bin": "new\n", "a b.bin": "added\n" })) {
    expect(github.gitSays("show", `work:${path}`)).toBe(pointerTo(content).trim());
    expect(await readFile(lfsObjectPath(github.repository, oidOf(content)), "utf8")).toBe(content);
  }
  expect(github.unknownRoutes).toEqual([]);
});

test("an object that is missing, damaged or too large reaches no computer", async () => {
  const { github, repository, head } = await hosted();
  async function extrasWith(pointer: string) {
    await github.commit({ ".gitattributes": lfsAttributes, "a.bin": pointer });
    return repository.checkout(await head(), "work").extras?.();
  }

  await expect(extrasWith(pointerTo("lost"))).rejects.toMatchObject(
    fault("lfs_refused", "a.bin: Object does not exist on the server"),
  );
  await expect(extrasWith(await inLfs(github.repository, "good", "evil"))).rejects.toThrow("has another hash");
  await expect(extrasWith(await inLfs(github.repository, "short", "far longer"))).rejects.toThrow("is longer");
  await expect(extrasWith(pointerTo("huge").replace("size 4", "size 9000000000"))).rejects.toMatchObject(
    fault("lfs_too_large"),
  );
});

test("a pointer to nothing is not pushed", async () => {
  const { github, repository, head, computerAt } = await hosted();
  const base = await head();
  const computer = await computerAt(base);
  await computer.write({ "/workspace/.gitattributes": lfsAttributes, "/workspace/a.bin": pointerTo("made up") });
  const { sha } = await repository.commit({ ...details, candidate: await collect(computer, base), onto: base });

  await expect(repository.push({ branch: "work", sha, expected: undefined })).rejects.toMatchObject(
    fault("candidate_invalid", "a.bin is an LFS pointer to content that exists nowhere."),
  );
  expect(github.branches()).toEqual(["main"]);
});
