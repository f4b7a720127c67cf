import { expect, test } from "vitest";
import { collect, noteLeftovers } from "../../src/steps/collect.ts";
import { restore } from "../../src/steps/restore.ts";
import { outputOf } from "../computers/fixtures.ts";
import { details, fault, makeOrigin } from "../git/origin.ts";
import { addSubmodule, hosted, kinds } from "./hosted.ts";

test.each(kinds)("a %s computer has nested submodules as pinned, and edits in them are found", async (kind) => {
  const { github, head, computerAt, inCloneOf } = await hosted(kind);
  const lib = await github.createRepository("lib");
  const inner = await github.createRepository("inner", { private: false, installed: false });
  await inCloneOf(lib, addSubmodule("inner", "git@127.0.0.1:acme/inner.git", inner.repository));
  await github.inClone(addSubmodule("third party/lib", "../lib.git", lib.repository));
  await inCloneOf(lib, "echo later > README.md; git commit -qam Later; git push -q");

  const base = await head();
  const computer = await computerAt(base);
  const inLib = (command: string) => outputOf(computer, `cd 'third party/lib' && ${command}`);
  expect(await inLib("cat README.md inner/README.md")).toBe("# lib\n# inner");
  expect(await outputOf(computer, "git submodule update --init --recursive; git status --short")).toBe("");
  expect(await computer.run("grep -rE 'ghs_|extraHeader' /workspace /home/agent")).toMatchObject({ code: 1 });

  await inLib("touch built-by-setup");
  await noteLeftovers(computer, base);
  await inLib("mkdir __pycache__; touch __pycache__/a");
  expect(await collect(computer, base)).toEqual({
    base,
    tree: expect.any(String),
    patch: expect.toSatisfy((patch) => !patch.length),
  });

  await inLib("echo edited > inner/README.md; touch new; git add new; git commit -qm New");
  const { patch, strays } = await collect(computer, base);
  expect(patch).toHaveLength(0);
  expect(strays?.paths).toBe("third party/lib/new\nthird party/lib/inner/README.md");
  expect(Buffer.from(strays?.patch ?? []).toString()).toContain("-# inner\n+edited");
});

test("a submodule's removal outlasts a rework pass, also where a link takes its place", async () => {
  const { github, repository, head, computerAt } = await hosted();
  const lib = await github.createRepository("lib");
  await github.inClone(["é b", "linked"].map((path) => addSubmodule(path, "../lib.git", lib.repository)).join("; "));
  const base = await head();
  const [first, second] = await Promise.all([computerAt(base), computerAt(base, "b")]);
  await outputOf(first, "rm -rf 'é b' linked .gitmodules; ln -s README.md linked");
  const candidate = await collect(first, base);
  expect((await repository.admit(candidate)).paths).toEqual([".gitmodules", "linked", "é b"]);

  expect(await restore(second, candidate.patch)).toBe("earlier work");
  expect(await collect(second, base)).toEqual(candidate);
});

test("case 10: every submodule that cannot be read is named, unless it is switched off", async () => {
  const { github, repository, head } = await hosted();
  const { repository: closed } = await github.createRepository("closed", { installed: false });
  await github.createRepository("lib");
  const urls = { a: "../closed", b: "https://elsewhere.invalid/acme/lib", c: "../lib", d: "../closed" };
  const scripts = Object.entries(urls).map(([path, url]) => addSubmodule(path, url, closed));
  await github.inClone(`git config -f .gitmodules submodule.d.update none; ${scripts.join("; ")}`);

  const reasons = [
    "a (acme/closed): It does not exist, or the App is not installed on it.",
    "b: It is not on this GitHub.",
    `c (acme/lib): GitHub does not give its commit ${closed.git.branch("main")}.`,
  ];
  await expect(repository.checkout(await head(), "work").extras?.()).rejects.toMatchObject(
    fault("submodule_unreadable", reasons.join("\n")),
  );
});

test("a public repository's run gets nothing of a private submodule", async () => {
  const { github, repository, head } = await hosted();
  github.repository.private = false;
  const { repository: secret } = await github.createRepository("secret");
  await github.inClone(addSubmodule("secret", "../secret", secret));

  await expect(repository.checkout(await head(), "work").extras?.()).rejects.toMatchObject(
    fault("submodule_unreadable", expect.stringContaining("reads only public submodules")),
  );
  expect(await repository.has(secret.git.branch("main") ?? "")).toBe(false);
});

test("a submodule that was fetched earlier cannot be read once its repository may not", async () => {
  const { github, head, computerAt } = await hosted();
  const before = await head();
  const { repository: secret } = await github.createRepository("secret");
  await github.inClone(addSubmodule("secret", "../secret", secret));
  const read = `for objects in /opt/*; do
    GIT_ALTERNATE_OBJECT_DIRECTORIES=$objects git show ${secret.git.branch("main")}:README.md 2> /dev/null; done; true`;
  expect(await outputOf(await computerAt(await head()), read)).toContain("# secret");

  github.repository.private = false;
  expect(await outputOf(await computerAt(before, "b"), read)).toBe("");
});

test("a merge keeps the base's submodule moves, and its files that are outside LFS", async () => {
  const pin = (path: string, digit: string) =>
    `mkdir -p ${path}; git update-index --add --cacheinfo 160000 ${digit.repeat(40)} ${path}`;
  const { repository, sh, commit } = await makeOrigin(
    `echo '*.bin filter=lfs' > .gitattributes; ${pin("moved", "1")}; ${pin("removed", "2")}`,
  );
  const ours = await commit("git checkout -qb work; touch ours");
  const theirs = await commit(`git checkout -q main; ${pin("moved", "3")}; rmdir removed; echo raw > a.bin`);
  await repository.fetch(["main", "work"]);

  const candidate = await repository.merge(ours, theirs);
  const { tree } = await repository.commit({ ...details, candidate, onto: ours, merges: theirs });
  expect(tree).toBe(await sh("git merge-tree --write-tree work main"));
});
