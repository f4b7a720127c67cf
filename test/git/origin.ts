import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import type { Candidate } from "../../src/core/candidate.ts";
import { RepositoryCache } from "../../src/git/repository-cache.ts";

const env = {
  GIT_CONFIG_GLOBAL: "/dev/null",
  GIT_AUTHOR_NAME: "Ada",
  GIT_AUTHOR_EMAIL: "ada@example.org",
  GIT_COMMITTER_NAME: "Ada",
  GIT_COMMITTER_EMAIL: "ada@example.org",
};

export const details = { message: "Change\n\nRefs #1", author: { name: "bot", email: "bot@example.org" }, at: 1e12 };

/** A repository that people work in, with `main` as `script` leaves it, and the host's cached copy of it. */
export async function makeOrigin(script = "seq 20 > numbers") {
  const folder = await mkdtemp(join(tmpdir(), "factory-git-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const url = join(folder, "origin");
  await mkdir(url);

  async function sh(command: string) {
    return (await execa("bash", ["-ec", command], { cwd: url, env })).stdout;
  }

  async function commit(command: string, message = "Edit") {
    await sh(`${command}\ngit add -A`);
    await execa("git", ["commit", "--allow-empty", "--cleanup=verbatim", "-m", message], { cwd: url, env });
    return sh("git rev-parse HEAD");
  }

  /** What `command` does to the current commit, which it leaves as it was. */
  async function candidate(command: string): Promise<Candidate> {
    const [base = "", tree = ""] = (await sh(`${command}\ngit add -A; git rev-parse HEAD; git write-tree`)).split("\n");
    const options = { cwd: url, encoding: "buffer", stripFinalNewline: false } as const;
    const { stdout: patch } = await execa("git", ["diff-tree", "-p", "--binary", "--full-index", base, tree], options);
    await sh("git reset -q --hard");
    return { base, tree, patch };
  }

  async function hook(name: string, body: string) {
    await writeFile(join(url, ".git/hooks", name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
  }

  await sh("git init -q -b main");
  const base = await commit(script, "First");
  const cacheFolder = join(folder, "cache");
  const repository = new RepositoryCache(cacheFolder).repository({ id: 7, url, token: async () => "unused" });
  await repository.fetch(["main"]);
  return { folder, cacheFolder, url, base, repository, sh, commit, candidate, hook };
}

export function fault(code: string, detail?: unknown) {
  return { problem: detail === undefined ? { code } : { code, detail } };
}
