import { once } from "node:events";
import { mkdir, readdir, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { inspect } from "node:util";
import { execa } from "execa";
import { expect, onTestFinished, test, vi } from "vitest";
import { RepositoryCache } from "../../src/git/repository-cache.ts";
import { makeOrigin } from "./origin.ts";

test("gives each branch's head, whatever its name, and nothing for a missing one", async () => {
  const { repository, sh, base, commit } = await makeOrigin();
  const names = ["release/2026.07", "fix#1", "a+b", "開発", "-x", "__proto__", "factory/issue-10"];
  const head = await commit("echo a > a");
  await sh(names.map((name) => `git update-ref 'refs/heads/${name}' ${base}`).join("\n"));

  const heads = await repository.fetch(["main", "factory/issue-1", ...names]);
  expect(Object.entries(heads)).toEqual([
    ["main", head],
    ["factory/issue-1", undefined],
    ...names.map((n) => [n, base]),
  ]);
});

test("follows a branch that is rewound, deleted, or replaced by a folder of branches", async () => {
  const { repository, sh, base, commit } = await makeOrigin();
  await commit("git branch a");
  await repository.fetch(["main", "a"]);
  await sh(`git reset --hard ${base}; git branch -m a a/b`);
  expect(await repository.fetch(["main", "a/b"])).toEqual({ main: base, "a/b": base });
  expect(await repository.fetch(["a"])).toEqual({ a: undefined });
});

test("a repository with no commit has no heads", async () => {
  const { repository, sh } = await makeOrigin();
  await sh("git update-ref -d refs/heads/main");
  expect(await repository.fetch(["main"])).toEqual({ main: undefined });
});

test("workers that share a folder can all clone at once", async () => {
  const { folder, url, base } = await makeOrigin();
  const remote = { id: 8, url, token: async () => "unused" };
  const fetches = Array.from({ length: 6 }, () => new RepositoryCache(folder).repository(remote).fetch(["main"]));
  expect(await Promise.all(fetches)).toEqual(Array(6).fill({ main: base }));
});

test("recovers from a git that was killed, and from a cache that was deleted", async () => {
  const { repository, cacheFolder, commit } = await makeOrigin();
  const refs = join(cacheFolder, "7.git/refs/fetched");
  for (const ref of await readdir(refs)) await writeFile(join(refs, ref, "head.lock"), "");
  const head = await commit("echo a > a");
  await expect(repository.fetch(["main"])).rejects.toThrow("head.lock");
  expect(await repository.fetch(["main"])).toEqual({ main: head });

  await rm(cacheFolder, { recursive: true });
  expect(await repository.fetch(["main"])).toEqual({ main: head });
});

test("has a commit only once all of it has arrived", async () => {
  const { repository, cacheFolder, commit, sh } = await makeOrigin();
  const head = await commit("echo a > a");
  await sh(`git cat-file commit HEAD | git --git-dir=${cacheFolder}/7.git hash-object -w -t commit --stdin`);
  expect(await repository.has(head)).toBe(false);
  await repository.fetch(["main"]);
  expect(await repository.has(head)).toBe(true);
});

test("lists the commits that the base lacks, oldest first", async () => {
  const { repository, commit, sh } = await makeOrigin();
  const first = await commit("git switch -c work", "One\n\nRefs #1");
  const second = await commit("", "Two 🎉");
  const main = await commit("git switch main");
  await sh("git switch work");
  await repository.fetch(["main", "work"]);

  expect(await repository.commitsBetween(main, second)).toEqual([
    { sha: first, message: "One\n\nRefs #1" },
    { sha: second, message: "Two 🎉" },
  ]);
  expect(await repository.commitsBetween(main, main)).toEqual([]);
});

test("a checkout's pack holds the commit and its history", async () => {
  const { repository, commit, folder } = await makeOrigin();
  const head = await commit("head -c 300000 /dev/urandom > noise", "Second");
  await repository.fetch(["main"]);
  const cwd = join(folder, "elsewhere");
  await mkdir(cwd);
  await execa({ cwd })`git init`;
  await execa({ cwd, input: Readable.from(repository.checkout(head, "work").pack()) })`git index-pack --stdin --strict`;
  expect((await execa({ cwd })`git log --format=%s ${head}`).stdout).toBe("Second\nFirst");
});

test("a checkout's pack leaves out a commit that the computer has, if the cache knows it", async () => {
  const { repository, commit } = await makeOrigin();
  const had = await commit("head -c 300000 /dev/urandom > noise");
  const head = await commit("echo a > a");
  await repository.fetch(["main"]);
  const sizeSince = async (id: string) => (await buffer(repository.checkout(head, "work").pack(id))).length;
  expect(await sizeSince(had)).toBeLessThan(1000);
  expect(await sizeSince("1".repeat(40))).toBeGreaterThan(300_000);
});

test("the host's git configuration has no effect", async () => {
  const { repository, folder, base, url } = await makeOrigin();
  await writeFile(join(folder, ".gitconfig"), `[url "${folder}/nowhere"]\ninsteadOf = ${url}\n`);
  vi.stubEnv("HOME", folder);
  vi.stubEnv("GIT_OBJECT_DIRECTORY", join(folder, "nowhere"));
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(await repository.fetch(["main"])).toEqual({ main: base });
});

test("the token goes to the remote, and into no file, command line or error", async () => {
  const { cacheFolder } = await makeOrigin();
  const token = "ghs_not-a-real.token";
  const encoded = btoa(`x-access-token:${token}`);
  const seen: { authorization?: string; commands?: string } = {};
  const server = createServer(async (request, response) => {
    seen.authorization = request.headers.authorization;
    seen.commands = (await execa`pgrep --list-full --full ${url}`).stdout;
    response.writeHead(401, { "www-authenticate": "Basic" }).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/o/r.git`;

  const repository = new RepositoryCache(cacheFolder).repository({ id: 9, url, token: async () => token });
  const error = await repository.fetch(["main"]).catch((thrown) => thrown);

  expect(seen.authorization).toBe(`Basic ${encoded}`);
  expect(seen.commands).toContain("git fetch");
  expect(error.message).toContain("prompts disabled");
  const { stdout: files } = await execa`grep -rah ^ ${join(cacheFolder, "9.git")}`;
  for (const secret of [token, encoded]) expect(`${seen.commands}${inspect(error)}${files}`).not.toContain(secret);
});
