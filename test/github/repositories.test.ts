import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Redis } from "ioredis";
import { pino } from "pino";
import { expect, onTestFinished, test, vi } from "vitest";
import { requireSignatures } from "../../playground/github/git/signatures.ts";
import { startGitHub } from "../../playground/github/stand-in.ts";
import { repositoryNodeId } from "../../playground/github/state/node-id.ts";
import type { Unsigned } from "../../src/git/push.ts";
import { RepositoryCache } from "../../src/git/repository-cache.ts";
import { Budget } from "../../src/github/budget.ts";
import { GitHub } from "../../src/github/github.ts";
import { notaryOf } from "../../src/github/notary.ts";
import { createProbot } from "../../src/github/probot.ts";
import { snapshotQuery } from "../../src/github/snapshot-query.ts";
import { confirmLease } from "../../src/ledger/lease.ts";
import { readManifest } from "../../src/server/setup/manifest.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { details, fault, makeOrigin } from "../git/origin.ts";

const branch = "factory/issue-1";
const log = pino({ level: "silent" });
/** Minting a token and the App's own client spend none of it, so it never connects. */
const budget = new Budget(new Redis({ lazyConnect: true, host: "127.0.0.1", port: 0 }), { perMinute: 1, perHour: 1 });

async function rig() {
  const { folder, cacheFolder, sh, candidate } = await makeOrigin();
  const { default_permissions: permissions, default_events: events } = readManifest();
  const standIn = await startGitHub({ folder: join(folder, "github"), permissions, events });
  onTestFinished(standIn.close);
  await sh(`git fetch ${standIn.git} main; git reset --hard FETCH_HEAD`);

  const [home] = standIn.store.repositories;
  const probot = createProbot(standIn.app, standIn.api, budget, log);
  const github = new GitHub(probot, budget, await Secrets.open(), confirmLease);
  const place = {
    installationId: standIn.installationId,
    repositoryId: home.id,
    repositoryNodeId: repositoryNodeId(home),
    number: 1,
    repository: standIn.repo,
    url: `${standIn.api}/${standIn.repo}`,
  };
  const remote = { id: home.id, url: `${place.url}.git`, token: () => github.gitToken(place) };
  const repository = new RepositoryCache(cacheFolder).repository(remote);
  const { main = "" } = await repository.fetch(["main"]);
  const commit = async (script: string) =>
    repository.commit({ ...details, candidate: await candidate(script), onto: main });

  async function refused(script: string) {
    await requireSignatures(home.git, "factory/*");
    const { sha, tree } = await commit(script);
    const refusal = (await repository.push({ branch, sha, expected: undefined }).catch((error) => error)) as Unsigned;
    return { sha, tree, signer: refusal.signer, notary: notaryOf(await probot.auth(place.installationId), place) };
  }
  return { standIn, home, sh, repository, main, commit, refused };
}

test("case 9: a base of any name is fetched", async () => {
  const { standIn, sh, repository, main } = await rig();
  const names = ["dev", "release/2026.07", "fix#1", "a+b", "開発"];
  await sh(`git push ${standIn.git} ${names.map((name) => `'HEAD:refs/heads/${name}'`).join(" ")}`);
  expect(await repository.fetch(names)).toEqual(Object.fromEntries(names.map((name) => [name, main])));
});

test("case 15: a push 70 minutes after the fetch has a fresh token", async () => {
  const { standIn, repository, commit } = await rig();
  const { sha } = await commit("touch a");
  const [passed, now] = [70 * 60_000, performance.now.bind(performance)];
  standIn.clock.offsetMs = passed;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + passed);
  onTestFinished(() => clock.mockRestore());

  expect(await repository.push({ branch, sha, expected: undefined })).toBe("pushed");
  expect(standIn.requests.filter(({ path }) => path.endsWith("/access_tokens"))).toHaveLength(2);
});

test("case 12: a signed copy takes few writes, and lands only on the head that it was built for", async () => {
  const { standIn, home, sh, repository, main, refused } = await rig();
  const { sha, tree, signer, notary } = await refused("for n in $(seq 30); do echo $n > é$n; done; printf '\\0' > bin");
  await signer.copy(notary, sha, main);
  const signed = await signer.copy(notary, sha, main);

  expect(await home.git.text(["rev-parse", `${signed}^{tree}`])).toBe(tree);
  const writes = standIn.requests.filter(({ status, path }) => status === 201 && path.includes("/git/"));
  expect(writes.map(({ path }) => path.split("/").at(-1))).toEqual(["blobs", "trees", "commits", "trees", "commits"]);
  expect([...home.git.refs.keys()]).toEqual(["refs/heads/main"]);

  await sh(`git push ${standIn.git} ${main}:refs/heads/${branch}`);
  expect(await repository.push({ branch, sha: signed, expected: undefined })).toBe("moved");
  expect(await repository.push({ branch, sha: signed, expected: main })).toBe("pushed");
});

test("case 12: a tree that comes out differently is not signed", async () => {
  const { main, refused } = await rig();
  const { sha, signer, notary } = await refused("touch a b");
  const lossy = { ...notary, tree: (base, entries) => notary.tree(base, entries.slice(1)) };
  await expect(signer.copy(lossy, sha, main)).rejects.toMatchObject(fault("signing_failed"));
});

test("a server whose schema lacks a field is named as too old", async () => {
  const { standIn } = await rig();
  const message = "Field 'subIssues' doesn't exist on type 'Issue'";
  const answer = JSON.stringify({ errors: [{ message, extensions: { code: "undefinedField" } }] });
  const token = JSON.stringify({ token: "ghs_old", expires_at: "2999-01-01T00:00:00Z" });
  const server = createServer(({ url }, response) =>
    response.setHeader("content-type", "application/json").end(url === "/api/graphql" ? answer : token),
  );
  onTestFinished(() => void server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const api = `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v3`;

  const octokit = await createProbot(standIn.app, api, budget, log).auth(1);
  await expect(octokit.graphql(snapshotQuery)).rejects.toMatchObject({
    problem: { code: "github_too_old", detail: message },
  });
});
