import { expect, test } from "vitest";
import { details, fault, makeOrigin } from "./origin.ts";

const branch = "factory/issue-1";

async function withCommit() {
  const origin = await makeOrigin();
  const candidate = await origin.candidate("echo a > a");
  const { sha } = await origin.repository.commit({ ...details, candidate, onto: origin.base });
  return { ...origin, sha, change: candidate };
}

test("promise 6: committing and pushing again gives the same one commit", async () => {
  const { repository, sh, sha, base, change } = await withCommit();
  expect(await repository.push({ branch, sha, expected: undefined })).toBe("pushed");

  expect(await repository.commit({ ...details, candidate: { ...change }, onto: base })).toEqual({
    sha,
    tree: change.tree,
  });
  expect(await repository.push({ branch, sha, expected: undefined })).toBe("pushed");
  expect(await sh(`git log --format='%an %ce %ct %B' main..${branch}`)).toBe(
    "bot bot@example.org 1000000000 Change\n\nRefs #1\n",
  );
});

test("a commit is never made from a candidate that was refused", async () => {
  const { repository, change, base } = await withCommit();
  const candidate = { ...change, patch: new Uint8Array() };
  await expect(repository.commit({ ...details, candidate, onto: base })).rejects.toMatchObject(
    fault("candidate_invalid"),
  );
});

test("an empty candidate gives an empty commit, wherever the branch is", async () => {
  const { repository, candidate, sha, change } = await withCommit();
  const empty = await repository.commit({ ...details, candidate: await candidate(""), onto: sha });
  expect(empty.tree).toBe(change.tree);
  expect(await repository.commitsBetween(sha, empty.sha)).toHaveLength(1);
});

test("promise 3: a commit that a person removed does not come back, and theirs is kept", async () => {
  const { repository, candidate, commit, sh, base } = await makeOrigin();
  await commit("echo secret > removed");
  await repository.fetch(["main"]);
  const change = await candidate("sed -i s/^1$/one/ numbers");
  const onto = await commit(`git reset --hard ${base}; git switch -c ${branch}; sed -i s/^20$/twenty/ numbers`);
  await sh("git switch main");
  await repository.fetch([branch]);

  const { sha } = await repository.commit({ ...details, candidate: change, onto });
  expect(await repository.push({ branch, sha, expected: onto })).toBe("pushed");
  expect(await sh(`git ls-tree --name-only ${branch}`)).toBe("numbers");
  expect(await sh(`git show ${branch}:numbers`)).toMatch(/^one\n.*\ntwenty$/s);
  expect(await sh(`git log --format=%s ${branch}`)).toBe("Change\nEdit\nFirst");
});

test("a conflict names its paths", async () => {
  const { repository, candidate, commit } = await makeOrigin();
  const change = await candidate("echo ours > numbers; echo ours > 'a b'; echo fine > c");
  const onto = await commit("rm numbers; echo theirs > 'a b'");
  await repository.fetch(["main"]);
  await expect(repository.commit({ ...details, candidate: change, onto })).rejects.toMatchObject(
    fault("candidate_conflicts", "a b\nnumbers"),
  );
});

test("promise 3: a branch that appeared, moved or was deleted is left alone", async () => {
  const { repository, sh, sha, base, commit } = await withCommit();
  expect(await repository.push({ branch, sha, expected: base })).toBe("moved");
  await sh(`git branch ${branch}`);
  expect(await repository.push({ branch, sha, expected: undefined })).toBe("moved");
  const theirs = await commit("echo b > b");
  await sh(`git branch -f ${branch}`);
  expect(await repository.push({ branch, sha, expected: base })).toBe("moved");
  expect(await sh(`git rev-parse ${branch}`)).toBe(theirs);
});

test("a branch that moves in the middle of the push is left alone", async () => {
  const { repository, sh, sha, base, hook } = await withCommit();
  await hook("update", `git update-ref refs/heads/${branch} ${base}`);
  expect(await repository.push({ branch, sha, expected: undefined })).toBe("moved");
  expect(await sh(`git rev-parse ${branch}`)).toBe(base);
});

test("promise 3: a push that would rewrite history is refused", async () => {
  const { repository, sha, base } = await withCommit();
  await repository.push({ branch, sha, expected: undefined });
  await expect(repository.push({ branch, sha: base, expected: sha })).rejects.toMatchObject(
    fault("push_rewrites_history"),
  );
});

test.for([
  ["refusing to allow a GitHub App to create or update workflow ci.yml", "push_needs_workflows_permission"],
  ["error: GH013: Repository rule violations found", "push_breaks_ruleset"],
  ["error: GH006: Protected branch update failed", "push_to_protected_branch"],
  ["error: GH001: Large files detected", "push_refused"],
] as const)("the refusal %j is a fault, in GitHub's words", async ([words, code]) => {
  const { repository, sha, hook } = await withCommit();
  await hook("pre-receive", `echo '${words}'; exit 1`);
  await expect(repository.push({ branch, sha, expected: undefined })).rejects.toMatchObject(
    fault(code, `${words}\npre-receive hook declined`),
  );
});

test("a branch named factory is named as the cause", async () => {
  const { repository, sha, sh } = await withCommit();
  await sh("git branch factory");
  await expect(repository.push({ branch, sha, expected: undefined })).rejects.toMatchObject(
    fault("push_branch_name_taken"),
  );
});
