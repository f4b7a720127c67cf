import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { pino } from "pino";
import { expect, onTestFinished } from "vitest";
import { approve, refuse, run, until } from "../../playground/model/steps.ts";
import { localComputers } from "../../src/computers/local/local-computers.ts";
import { callLimits, connectRoutes } from "../../src/gateway/connect.ts";
import { createGateway } from "../../src/gateway/gateway.ts";
import { Grants } from "../../src/ledger/grants.ts";
import { Ledger } from "../../src/ledger/ledger.ts";
import { Passes } from "../../src/ledger/passes.ts";
import { Queues } from "../../src/ledger/queues.ts";
import { listenerOf } from "../../src/server/listen.ts";
import { Secrets } from "../../src/text/secrets.ts";
import { declare, inMinutes, printing } from "../connections/declare.ts";
import { listen, providerOf } from "../gateway/rig.ts";
import { test, type World } from "../support/world.ts";

const token = "a-lasting-secret";

function idOf({ github }: World) {
  return github.store.repository(github.repo)?.id;
}

/** Another worker's gateway, whose port the test knows. */
async function secondGateway({ redis, model }: World, config: { FACTORY_CONNECTIONS: string }) {
  const [log, secrets, grants] = [pino({ level: "silent" }), await Secrets.open(), new Grants(redis)];
  const ledger = new Ledger(redis, new Queues(redis, log), log, secrets);
  const routes = { "/connect": connectRoutes({ config, redis, secrets, grants, ledger, passes: new Passes(redis) }) };
  return listen(listenerOf(createGateway({ grants, provider: providerOf(model), log, routes })));
}

test("promise 2: aws, kubectl and factory-connect get in while the attempt lives, and not after", async ({ world }) => {
  const { maintainer, model, github, redis } = world;
  const inFolder = execa({ cwd: world.folder });
  await inFolder`openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=cluster
    -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out cert.pem`;
  const [key, cert] = await Promise.all(
    ["key", "cert"].map((name) => readFile(join(world.folder, `${name}.pem`), "utf8")),
  );
  const cloud = {
    key,
    cert,
    awsSecret: "minted-aws-secret",
    awsSession: "minted-session",
    clusterToken: "minted-for-k8s",
  };

  const calls: string[] = [];
  const api = await listen(async (request, response) => {
    const { method, url, headers } = request;
    calls.push(`${method} ${url} ${await text(request)}`.trim());
    if (url === "/api/moved") response.writeHead(302, { location: `/elsewhere?key=${token}` }).end();
    else response.writeHead(200, { "x-echo": token }).end(`${headers.authorization === `Bearer ${token}`} ${token}`);
  });
  const repositories = [idOf(world)];
  const keys = { AccessKeyId: "ASIA1", SecretAccessKey: cloud.awsSecret, SessionToken: cloud.awsSession };
  const status = { token: cloud.clusterToken, expirationTimestamp: inMinutes(15) };
  const http = { kind: "http", url: `${api.url}/api`, token, repositories, writable: repositories };
  const config = declare({
    cloud: {
      kind: "aws",
      repositories,
      hosts: ["sts.example"],
      command: printing({ ...keys, Expiration: inMinutes(59) }),
    },
    cluster: {
      kind: "kubernetes",
      repositories,
      server: "https://127.0.0.1:6443",
      certificateAuthority: cert,
      command: printing({ status }),
    },
    wiki: { ...http, description: "The team's pages." },
    jira: { ...http, kind: "jira" },
    unasked: http,
  });
  await world.restart(config);
  await github.commit({
    "cloud.json": JSON.stringify(cloud),
    "cloud.mjs": await readFile(new URL("../connections/cloud.mjs", import.meta.url), "utf8"),
    ".github/factory.yml": JSON.stringify({
      connections: { cloud: "read", cluster: "read", wiki: "read", jira: "write" },
      services: [{ name: "cloud", run: "node cloud.mjs", ready: ": < /dev/tcp/127.0.0.1/6443" }],
    }),
  });

  const aws = "aws sts get-caller-identity --endpoint-url http://127.0.0.1:4566";
  const kubectl = "kubectl get --raw /whoami";
  const asked = [
    "wiki GET /page?id=1",
    "wiki GET moved",
    "wiki POST page {}",
    "jira POST issue {}",
    "unasked GET page",
  ];
  let release = () => {};
  model.script(
    run(`[ "$AWS_EC2_METADATA_DISABLED" = true ] && ${aws}; ${kubectl}`),
    run(
      `${asked.map((call) => `factory-connect call ${call}`).join("; ")}; grep -rsl 'lasting[-]secret' ~/.aws ~/.kube ~/.factory || echo clean $((6 * 7))`,
    ),
    until(new Promise<void>((resolve) => (release = resolve))),
    refuse(400),
  );
  const issue = await maintainer.delegates({ title: "Look around" });
  await model.asked(3);
  const seen = model.request(3).text;
  for (const part of [
    "The team's pages.",
    "assumed-role/reader",
    "the cluster knows you",
    "true REDACTED",
    "key=REDACTED",
  ]) {
    expect(seen).toContain(part);
  }
  expect(seen).toMatch(/call wiki only with GET.*no such connection.*clean 42/s);
  expect(seen).not.toContain(token);
  expect(calls).toEqual(["GET /api/page?id=1", "GET /api/moved", "POST /api/issue {}"]);

  const folder = join(world.data, "computers");
  const [name = ""] = await readdir(folder);
  expect(await readFile(join(folder, name, "spec.json"), "utf8")).toContain("sts.example");
  const receipts = (await redis.xrange(`factory:access:${name}`, "-", "+")).map(([, [, body = ""]]) =>
    JSON.parse(body),
  );
  expect(receipts.slice(-3)).toMatchObject([
    { type: "connection.refused", connection: "wiki", method: "POST" },
    { type: "connection.used", connection: "jira", method: "POST", path: "/issue" },
    { type: "connection.refused", connection: "unasked" },
  ]);

  const gateway = await secondGateway(world, config);
  const headers = { authorization: `Bearer ${await readFile(join(folder, name, "home/.factory/connect-token"))}` };
  const ask = (path: string) => fetch(`${gateway.url}/connect/${path}`, { headers });
  expect((await ask("call/wiki/page")).headers.has("x-echo")).toBe(false);
  expect((await ask("credential/wiki/")).status).toBe(403);
  const declared = await readFile(config.FACTORY_CONNECTIONS);
  await writeFile(config.FACTORY_CONNECTIONS, "");
  expect((await ask("credential/cloud/")).status).toBe(403);
  await writeFile(config.FACTORY_CONNECTIONS, declared);
  expect((await ask("credential/cloud/")).status).toBe(200);
  await redis.incrby(`factory:calls:call:${name}`, callLimits.call);
  expect(await (await ask("call/wiki/page")).text()).toContain("calls are used");

  // A failure keeps the computer, with its token.
  world.tolerate(/provider refused/);
  release();
  await world.settle();
  expect(await world.receipts(issue)).toEqual(expect.arrayContaining(["connecting.started", "connecting.succeeded"]));
  const computers = localComputers({ folder, gatewayPort: gateway.port, programs: [] });
  onTestFinished(() => computers.close());
  const kept = await computers.open(name);
  const env = { AWS_EC2_METADATA_DISABLED: "true" };
  for (const command of [aws, kubectl]) {
    const exit = await kept?.run(`start=~/.factory/programs/start-service; $start cloud && ${command}`, { env });
    expect(exit?.output).toContain("gateway_token_refused");
    expect(exit?.code).not.toBe(0);
  }
  await kept?.halt();

  await writeFile(config.FACTORY_CONNECTIONS, `${declared}`.replace("Expiration", "Other"));
  const next = await maintainer.delegates({ title: "Look again" });
  await world.settle();
  expect(github.comments(next).join()).toMatch(/gave no credential.*cloud printed no valid Expiration/s);
});

test("npm installs from a private registry in setup, for the agent and in the checks", async ({ world }) => {
  const { maintainer, model, github } = world;
  const source = join(world.folder, "package");
  await mkdir(source);
  const tarballs = new Map<string, Buffer>();
  for (const name of ["old", "new"]) {
    await writeFile(join(source, "package.json"), JSON.stringify({ name: `@acme/${name}`, version: "1.0.0" }));
    const { stdout } = await execa({ cwd: world.folder, encoding: "buffer" })`tar -cz package`;
    tarballs.set(name, Buffer.from(stdout));
  }
  const { port } = await listen(({ url = "", headers }, response) => {
    const [, name = "", isTarball] = /^\/npm\/@acme\/(\w+)(\/-\/.+)?$/.exec(decodeURIComponent(url)) ?? [];
    if (headers.authorization !== `Bearer ${token}` || !name) return void response.writeHead(401).end();
    if (isTarball) return void response.end(tarballs.get(name));
    const versions = { "1.0.0": { name: `@acme/${name}`, version: "1.0.0", dist: distOf(name) } };
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ name: `@acme/${name}`, "dist-tags": { latest: "1.0.0" }, versions }));
  });
  const url = `http://localhost:${port}/npm/`;
  function distOf(name: string) {
    const hash = createHash("sha512").update(tarballs.get(name) ?? "");
    return { tarball: `${url}@acme/${name}/-/${name}-1.0.0.tgz`, integrity: `sha512-${hash.digest("base64")}` };
  }

  const config = declare({ packages: { kind: "npm", url, token, scopes: ["@acme"], repositories: [idOf(world)] } });
  await world.restart(config);
  const manifest = { name: "shop", dependencies: { "@acme/old": "1.0.0" } };
  const old = { version: "1.0.0", resolved: distOf("old").tarball, integrity: distOf("old").integrity };
  const statusOf = (method: string, path: string) =>
    `node -e 'fetch(new URL("${path}", process.env.npm_config_registry), { method: "${method}", redirect: "manual", headers: { authorization: "Bearer " + process.argv[1] } }).then(({ status }) => console.log(status))' $(sed -n 's/.*_authToken=//p' ~/.npmrc)`;
  const checks = [
    "test -e node_modules/@acme/old -a -e node_modules/@acme/new",
    `${statusOf("GET", "left-pad")} | grep 307`,
    `${statusOf("PUT", "@acme%2fold")} | grep 403`,
    `${statusOf("POST", "/v1/responses")} | grep 401`,
  ];
  await github.commit({
    ".gitignore": "node_modules\n",
    ".npmrc": `@acme:registry=${url}\n`,
    "package.json": JSON.stringify(manifest),
    "package-lock.json": JSON.stringify({
      lockfileVersion: 3,
      packages: { "": manifest, "node_modules/@acme/old": old },
    }),
    ".github/factory.yml": JSON.stringify({ connections: { packages: "read" }, checks }),
  });
  model.script(run("npm install @acme/new"), approve("Added a package"));
  const first = await maintainer.delegates({ title: "Add a package" });
  await world.settle();

  expect(github.pullRequests(), github.comments(first).join()).toMatchObject([
    { draft: false, files: ["package-lock.json", "package.json"] },
  ]);
  const lockfile = github.gitSays("show", "factory/issue-1:package-lock.json");
  expect(lockfile.match(/http[^"]+/g)).toEqual([distOf("new").tarball, distOf("old").tarball]);
  expect(await world.redis.keys("factory:pass:*")).toEqual([]);

  await writeFile(config.FACTORY_CONNECTIONS, "");
  const second = await maintainer.delegates({ title: "Add another" });
  await world.settle();
  expect(github.comments(second).join()).toMatch(/has not opened to this repository.*packages: read/s);
  expect(await world.receipts(second)).toContain("connecting.failed");
});
