import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { localComputers } from "../../src/computers/local/local-computers.ts";
import { collect, noteLeftovers, noteWork } from "../../src/steps/collect.ts";
import { details, fault, makeOrigin } from "../git/origin.ts";

/** Runs `work` as the agent would, in a computer on a repository that `script` made. */
async function afterAgent(script: string, work: string) {
  const origin = await makeOrigin(script);
  const { repository, base, folder, sh } = origin;
  const gateway = createServer().listen(0, "127.0.0.1");
  await once(gateway, "listening");
  const gatewayPort = (gateway.address() as AddressInfo).port;
  const computers = localComputers({ folder: join(folder, "computers"), gatewayPort, programs: [] });
  const computer = await computers.create({ name: "a", checkout: repository.checkout(base, "work"), allowedHosts: [] });
  onTestFinished(async () => {
    await computer.release();
    await computers.close();
    gateway.close();
  });
  expect(await computer.run(`set -e\n${work}`)).toMatchObject({ code: 0 });

  /** Lands the candidate on the origin's `work` branch, and lists what changed there. */
  async function land() {
    const { sha } = await repository.commit({ ...details, candidate: await collect(computer, base), onto: base });
    await repository.push({ branch: "work", sha, expected: undefined });
    const changes = await sh("git diff-tree -r -z --name-status main work");
    return Array.from(changes.matchAll(/(\w)\0([^\0]+)\0/g), ([, status, path]) => `${status} ${path}`);
  }
  return { ...origin, computer, land };
}

test("brings back binary files, modes, symlinks, deletions and odd names", async () => {
  const { land, sh } = await afterAgent(
    "echo a > gone; echo a > run.sh",
    `rm gone; chmod +x run.sh; ln -s /etc/passwd link; printf '\\0\\r\\n\\1' > binary
     touch ./- 'a "b"' $'new\\nline' ':(glob)*' 開発 $'\\xff'`,
  );
  expect(await land()).toEqual([
    ...["A -", "A :(glob)*", 'A a "b"', "A binary", "D gone", "A link"],
    ...["A new\nline", "M run.sh", "A 開発", "A \ufffd"],
  ]);
  expect(await sh("git show work:binary")).toBe("\0\r\n\x01");
  expect(await sh("git ls-tree --format='%(objectmode)' work link run.sh")).toBe("120000\n100755");
});

test("an untouched work tree gives an empty patch, whatever its line endings", async () => {
  const { computer, base, sh } = await afterAgent(
    `printf 'a\\r\\n' > old.txt; git add old.txt; touch -d 2020-01-01 old.txt; git add old.txt
     echo a > run.bat; printf '*.txt text\\n*.bat eol=crlf\\n' > .gitattributes`,
    "grep -q $'\\r' run.bat; grep -q $'\\r' old.txt",
  );
  const { tree, patch } = await collect(computer, base);
  expect(patch).toHaveLength(0);
  expect(tree).toBe(await sh("git rev-parse main^{tree}"));
});

test.for([
  ["committed", "git add -A; git commit -qm Mine"],
  ["switched branch", "git checkout -q --orphan other"],
  ["left a lock and a broken index", "touch .git/index.lock; echo broken > .git/index"],
  ["hid its edits from git", "git update-index --assume-unchanged a; mkdir .git/info; echo b > .git/info/exclude"],
  [
    "changed its own settings",
    "git config --global core.autocrlf true; mkdir -p ~/.config/git; echo b > ~/.config/git/ignore",
  ],
  ["added a filter", "git config filter.x.clean 'echo x'; mkdir .git/info; echo '* filter=x' > .git/info/attributes"],
  ["deleted .git", "rm -rf .git"],
])("finds the same change when the agent %s", async ([, meddling]) => {
  const { land, sh } = await afterAgent("echo old > a", `printf 'new\\r\\nline' > a; touch b; ${meddling}`);
  expect(await land()).toEqual(["M a", "A b"]);
  expect(await sh("git show work:a")).toBe("new\r\nline");
});

test("a half-done merge comes back as the files stand", async () => {
  const { land, sh } = await afterAgent(
    "echo old > a",
    `git branch other; echo ours > a; git commit -qam Ours
     git switch -q other; echo theirs > a; git commit -qam Theirs; git merge work || echo settled > a`,
  );
  expect(await land()).toEqual(["M a"]);
  expect(await sh("git show work:a")).toBe("settled");
});

test("ignored files stay in if they were tracked, and out if they are new", async () => {
  const { land } = await afterAgent(
    "echo '*.log' > .gitignore; touch kept.log edited.log; git add -f *.log",
    "echo a > edited.log; touch new.log",
  );
  expect(await land()).toEqual(["M edited.log"]);
});

test("files, folders and symlinks may take each other's place", async () => {
  const { land } = await afterAgent(
    "mkdir a b; echo 1 > a/x; echo 2 > b/x; echo 3 > c",
    "mv a moved; ln -s moved a; rm -r b c; touch b; mkdir c; touch c/x",
  );
  expect(await land()).toEqual(["A a", "D a/x", "A b", "D b/x", "D c", "A c/x", "A moved/x"]);
});

test("a nested repository comes back as its files, and is left as it was", async () => {
  const { land, computer } = await afterAgent(
    "touch lib",
    `rm lib; git init -q lib; touch lib/a; git -C lib add a; git -C lib commit -qm A
     git init -q 'lib/in ner'; touch 'lib/in ner/b' lib/out; echo out > lib/.gitignore; git init -q empty`,
  );
  expect(await land()).toEqual(["D lib", "A lib/.gitignore", "A lib/a", "A lib/in ner/b"]);
  expect(await computer.run("git -C lib log --format=%s")).toEqual({ code: 0, output: "A\n" });
});

test("a submodule stays as it is, unless it was removed", async () => {
  const repositories = 'for name in $names; do git init -q $name; git -C $name commit -q --allow-empty -m "$PWD"; done';
  const { land } = await afterAgent(
    `names='moved removed untouched'; ${repositories}`,
    `names=moved; ${repositories}; touch moved/a; rmdir removed`,
  );
  expect(await land()).toEqual(["D removed"]);
});

test("one edit among 20,000 files is one change", async () => {
  const { land } = await afterAgent("mkdir d; cd d; seq 20000 | xargs touch; cd ..", "echo a > d/777");
  expect(await land()).toEqual(["M d/777"]);
});

test.for([
  ["truncate -s 50G huge", "Its files are over 200 MiB."],
  ["yes | head -c 1000 | tr -d '\\n' > line; yes $(cat line) | head -c 101M > text", "Its patch is over 100 MiB."],
] as const)("promise 9: %j is too large", async ([work, detail]) => {
  const { computer, base } = await afterAgent("touch a", work);
  await expect(collect(computer, base)).rejects.toMatchObject(fault("candidate_too_large", detail));
});

test("a file that git cannot hold is named", async () => {
  const { computer, base } = await afterAgent("touch pipe", "rm pipe; mkfifo pipe");
  await expect(collect(computer, base)).rejects.toMatchObject(
    fault("candidate_unreadable", expect.stringContaining("pipe")),
  );
});

test.for<[string, { earlier?: string; setup: string; agent: string }, string[]]>([
  [
    "what setup adds, changes and deletes stays out",
    {
      setup: "echo a > 'new lock'; ln -s . link; echo b >> kept; rm other; git init -q sub; touch sub/a",
      agent: "touch mine",
    },
    ["A mine"],
  ],
  ["so does what it makes again", { setup: "echo a > made", agent: "rm made; echo a > made" }, []],
  [
    "the agent's edits to the same files and folders stay in",
    {
      setup: "mkdir out; touch out/a out/b; echo b >> kept; rm other",
      agent: "echo mine > out/a; touch out/c; echo c >> kept; echo mine > other",
    },
    ["M kept", "M other", "A out/a", "A out/c"],
  ],
  [
    "a folder of packages stays out, whatever is installed later",
    {
      setup: "mkdir -p node_modules/a 'app[1]/.venv'; touch node_modules/a/x 'app[1]/.venv/x'",
      agent: "touch node_modules/y 'app[1]/.venv/y'; mkdir -p fixture/node_modules; touch fixture/node_modules/z",
    },
    ["A fixture/node_modules/z"],
  ],
  [
    "the task's earlier work is not taken for setup's",
    { earlier: "touch draft; echo b >> kept; rm other", setup: "touch made", agent: "true" },
    ["A draft", "M kept", "D other"],
  ],
])("%s", async ([, { earlier = "true", setup, agent }, changes]) => {
  const { computer, base, land } = await afterAgent("echo a > kept; echo a > other", earlier);
  await noteWork(computer, base);
  expect(await computer.run(`set -e; ${setup}`)).toMatchObject({ code: 0 });
  await noteLeftovers(computer, base);
  expect(await computer.run(`set -e; ${agent}`)).toMatchObject({ code: 0 });

  expect(await land()).toEqual(changes);
});
