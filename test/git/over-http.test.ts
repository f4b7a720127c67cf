import { join } from "node:path";
import { Probot } from "probot";
import { expect, onTestFinished, test } from "vitest";
import { startGitHub } from "../../playground/github/stand-in.ts";
import { RepositoryCache } from "../../src/git/repository-cache.ts";
import { readManifest } from "../../src/server/setup/manifest.ts";
import { details, fault, makeOrigin } from "./origin.ts";

test("with the App's token, a change reaches GitHub and a workflow does not", async () => {
  const { folder, cacheFolder, sh, candidate } = await makeOrigin();
  const { default_permissions: permissions, default_events: events } = readManifest();
  const github = await startGitHub({ folder: join(folder, "github"), permissions, events });
  onTestFinished(github.close);
  await sh(`git fetch ${github.git} main; git reset --hard FETCH_HEAD`);

  const app = await new Probot({ appId: github.app.id, privateKey: github.app.privateKey, baseUrl: github.api }).auth();
  const { data } = await app.rest.apps.createInstallationAccessToken({ installation_id: github.installationId });
  const url = `${github.api}/${github.repo}.git`;
  const repository = new RepositoryCache(cacheFolder).repository({ id: 1, url, token: async () => data.token });
  const branch = "factory/issue-1";
  const { main = "" } = await repository.fetch(["main", branch]);

  const { sha } = await repository.commit({ ...details, candidate: await candidate("touch a"), onto: main });
  expect(await repository.push({ branch, sha, expected: undefined })).toBe("pushed");

  const workflow = await candidate("mkdir -p .github/workflows; touch .github/workflows/ci.yml");
  const next = await repository.commit({ ...details, candidate: workflow, onto: sha });
  await expect(repository.push({ branch, sha: next.sha, expected: sha })).rejects.toMatchObject(
    fault("push_needs_workflows_permission"),
  );
  expect(await repository.fetch([branch])).toEqual({ [branch]: sha });
});
