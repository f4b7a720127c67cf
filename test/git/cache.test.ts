import { mkdir, readdir, utimes, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { RepositoryCache } from "../../src/git/repository-cache.ts";
import { details, fault, makeOrigin } from "./origin.ts";

const nothing = { ids: [], objects: [] };
const token = async () => "unused";

function lastUsed(cacheFolder: string, id: number, hoursAgo: number) {
  const then = new Date(Date.now() - hoursAgo * 3_600_000);
  return utimes(join(cacheFolder, `${id}.git`), then, then);
}

test("the least recently used go first, with their submodules, and none that is in use or borrowed", async () => {
  const { cacheFolder, url } = await makeOrigin();
  const restarted = (most?: number) => new RepositoryCache(cacheFolder, { most });
  for (const id of [1, 2, 3, 4, 5, 6]) {
    await restarted().repository({ id, url, token }).fetch(["main"]);
    await lastUsed(cacheFolder, id, id);
  }
  await mkdir(join(cacheFolder, "2.git-submodules"));
  expect(await restarted(7).trim(nothing)).toEqual([]);

  await restarted().git(6);
  const holder = execa("flock", [join(cacheFolder, "5.git"), "sh", "-c", "echo held; cat"]);
  onTestFinished(async () => void (await Promise.all([holder.stdin.end(), holder])));
  await new Promise((held) => holder.stdout.once("data", held));
  const needed = { ids: [4], objects: [join(cacheFolder, "3.git/objects")] };

  expect(await restarted(6).trim(needed)).toEqual([2]);
  expect(await restarted(1).trim(needed)).toEqual([1]);
  expect(await restarted().ids()).toEqual([3, 4, 5, 6, 7]);
  expect(await readdir(cacheFolder)).toHaveLength(5);
});

test("a candidate that waits through an eviction lands, also if its base has left the branch", async () => {
  const { cacheFolder, repository, candidate, commit, sh, base } = await makeOrigin();
  await commit("echo dropped > dropped");
  await repository.fetch(["main"]);
  const waiting = await candidate("echo new > new");
  await sh(`git branch elsewhere; git reset -q --hard ${base}`);
  await lastUsed(cacheFolder, 7, 1);
  expect(await new RepositoryCache(cacheFolder, { most: 0 }).trim(nothing)).toEqual([7]);

  expect(await repository.fetch(["main"])).toEqual({ main: base });
  const { sha } = await repository.commit({ ...details, candidate: waiting, onto: base });
  expect(await repository.push({ branch: "work", sha, expected: undefined })).toBe("pushed");
  expect(await sh("git ls-tree --name-only work")).toBe("new\nnumbers");
});

test("a start removes interrupted clones and evictions, and nothing else", async () => {
  const { cacheFolder, folder } = await makeOrigin();
  const cache = new RepositoryCache(cacheFolder);
  await expect(cache.repository({ id: 8, url: join(folder, "nowhere"), token }).fetch(["main"])).rejects.toThrow();
  await mkdir(join(cacheFolder, "evicted-abc/9.git"), { recursive: true });
  await writeFile(join(cacheFolder, "notes"), "");

  expect(await new RepositoryCache(cacheFolder).removeInterrupted()).toEqual([8]);
  expect(await readdir(cacheFolder)).toEqual(["7.git", "notes"]);
});

test("the same id on another GitHub is refused, and a rename is not", async () => {
  const { cacheFolder, folder, url, base } = await makeOrigin();
  const at = (address: string) => new RepositoryCache(cacheFolder).repository({ id: 7, url: address, token });
  await execa("mv", [url, join(folder, "renamed")]);
  expect(await at(join(folder, "renamed")).fetch(["main"])).toEqual({ main: base });

  await writeFile(join(cacheFolder, "7.git/origin"), "https://github.test");
  const renamed = at(join(folder, "renamed"));
  await expect(renamed.fetch(["main"])).rejects.toMatchObject(fault("cache_origin_changed"));
  await expect(renamed.push({ branch: "a", sha: base, expected: undefined })).rejects.toMatchObject(
    fault("cache_origin_changed"),
  );
});
