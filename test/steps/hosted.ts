import { createHash } from "node:crypto";
import { mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Probot } from "probot";
import { onTestFinished } from "vitest";
import { lfsObjectPath } from "../../playground/github/git/lfs.ts";
import { type StandIn, startGitHub } from "../../playground/github/stand-in.ts";
import type { Repository } from "../../playground/github/state/records.ts";
import { localComputers } from "../../src/computers/local/local-computers.ts";
import { openSandboxComputers } from "../../src/computers/open-sandbox/open-sandbox-computers.ts";
import { RepositoryCache } from "../../src/git/repository-cache.ts";
import { readManifest } from "../../src/server/setup/manifest.ts";
import { remoteOf } from "../../src/steps/remote.ts";
import { inspect } from "../support/inspect.ts";
import { startOpenSandbox } from "../support/open-sandbox/stand-in.ts";

export const kinds = ["local", "open-sandbox"] as const;

export const lfsAttributes = "*.bin filter=lfs diff=lfs merge=lfs -text\n";

export function oidOf(content: string) {
  return createHash("sha256").update(content).digest("hex");
}

export function pointerTo(content: string) {
  return `version https://git-lfs.github.com/spec/v1\noid sha256:${oidOf(content)}\nsize ${content.length}\n`;
}

/** Puts content in a repository's LFS store, and gives its pointer. */
export async function inLfs(repository: Repository, content: string, stored = content) {
  const path = lfsObjectPath(repository, oidOf(content));
  await mkdir(dirname(path), { recursive: true });
  await writeFile(path, stored);
  return pointerTo(content);
}

/** A script that commits and pushes a submodule, pinned to the head of `repository`. */
export function addSubmodule(path: string, url: string, { git }: Repository) {
  return `git config -f .gitmodules 'submodule.${path}.path' '${path}'; git config -f .gitmodules 'submodule.${path}.url' '${url}'
    git update-index --add --cacheinfo 160000 ${git.branch("main")} '${path}'; git add .gitmodules; git commit -qm Pin; git push -q`;
}

/** The stand-in's first repository, the host's copy of it, and computers of one kind. */
export async function hosted(kind: (typeof kinds)[number] = "local") {
  const folder = await mkdtemp(join(tmpdir(), "factory-hosted-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const { default_permissions: permissions, default_events: events } = readManifest();
  const standIn = await startGitHub({ folder: join(folder, "github"), permissions, events });
  onTestFinished(standIn.close);
  const github = Object.assign(standIn, inspect(standIn, folder));

  const place = {
    installationId: github.installationId,
    repositoryId: github.repository.id,
    repositoryNodeId: "",
    number: 1,
    repository: github.repo,
    url: `${github.api}/${github.repo}`,
  };
  const cache = new RepositoryCache(join(folder, "cache"));
  const repository = cache.repository(remoteOf(appOf(github), place));
  const computers = await openComputers(kind, folder);
  onTestFinished(async () => {
    for (const name of await computers.list()) await (await computers.open(name))?.release();
    await computers.close();
  });

  return {
    github,
    app: appOf(github),
    place,
    cache,
    repository,
    head: async () => (await repository.fetch(["main"])).main ?? "",
    computerAt: (commit: string, name = "a") =>
      computers.create({ name, checkout: repository.checkout(commit, "work"), allowedHosts: [] }),
    inCloneOf: (other: { repo: string; git: string }, script: string) =>
      inspect({ ...standIn, ...other }, folder).inClone(script),
  };
}

function appOf({ app, api }: StandIn): Parameters<typeof remoteOf>[0] {
  const probot = new Probot({ appId: app.id, privateKey: app.privateKey, baseUrl: api, logLevel: "fatal" });
  return {
    installation: (id) => probot.auth(id),
    async gitToken({ installationId, repositoryId }) {
      const request = { installation_id: installationId, repository_ids: [repositoryId] };
      return (await (await probot.auth()).rest.apps.createInstallationAccessToken(request)).data.token;
    },
  };
}

async function openComputers(kind: (typeof kinds)[number], folder: string) {
  if (kind === "local")
    return localComputers({ folder: join(folder, "computers"), gatewayPort: undefined, programs: [] });
  const { url, apiKey, close } = await startOpenSandbox({ images: { plain: {} } });
  onTestFinished(close);
  const size = { cpus: 1, memoryMb: 512, lifeSeconds: 300 };
  return openSandboxComputers({
    url,
    apiKey,
    image: "plain",
    deployment: "a",
    gatewayUrl: "http://gateway.test",
    ...size,
  });
}
