import { readFileSync } from "node:fs";
import { parseEnv } from "node:util";
import { parse as parseToml } from "smol-toml";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { Variables } from "../../src/config/config.ts";
import { packaged } from "../../src/text/packaged.ts";

function read(path: string): string {
  return readFileSync(packaged(path), "utf8");
}

function captures(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].map(([, capture]) => capture);
}

const manifest = JSON.parse(read("package.json"));
const { services } = parseYaml(read("compose.yml"), { merge: true });
const openSandbox = parseToml(read("deploy/opensandbox.toml"));
const settings = Object.keys(Variables.shape);

test("the computer's image has the Codex that package.json pins", () => {
  const versions = captures(read("sandbox-templates/codex/Dockerfile"), /@openai\/codex@(\S+)/g);
  expect(versions).toEqual([manifest.dependencies["@openai/codex"]]);
});

test("Factory's image has every file that the package ships", () => {
  const copied = captures(read("Dockerfile"), /^COPY (.*)/gm).flatMap((line) => line.split(" "));
  expect(copied).toEqual(expect.arrayContaining(manifest.files));

  const sources = [...manifest.files, ...JSON.parse(read("tsconfig.json")).include].filter((path) => path !== "dist");
  expect(captures(read(".dockerignore"), /^!(.*)/gm)).toEqual(expect.arrayContaining(sources));
});

test("only the server is published, and by default only on loopback", () => {
  const names = Object.keys(services);
  expect(names.filter((name) => services[name].ports)).toEqual(["server"]);
  expect(names.filter((name) => services[name].network_mode === "host")).toEqual(["setup"]);
  expect(services.server.ports).toEqual(Array(2).fill(expect.stringContaining(":-127.0.0.1:")));
});

test("Redis has a password, is append-only and evicts nothing", () => {
  const command = services.redis.command.join(" ");
  expect(command).toContain("--requirepass ${REDIS_PASSWORD:?");
  expect(command).toContain("--appendonly yes");
  expect(command).toContain("--maxmemory-policy noeviction");
});

test("the OpenSandbox server needs a key and filters by address", () => {
  expect(services.opensandbox.environment.OPENSANDBOX_SERVER_API_KEY).toMatch(/^\$\{OPEN_SANDBOX_API_KEY:\?/);
  expect(openSandbox).toMatchObject({ docker: { network_mode: "bridge" }, egress: { mode: "dns+nft" } });
});

test("compose fetches the images that computers are made of", () => {
  expect(services["computer-image"].image).toBe(Variables.parse({}).FACTORY_IMAGE);
  expect(openSandbox).toMatchObject({
    runtime: { execd_image: services["execd-image"].image },
    egress: { image: services["egress-image"].image },
  });
});

test("the relay joins the address that computers are given to the port that the gateway listens on", () => {
  const { FACTORY_GATEWAY_URL, FACTORY_GATEWAY_PORT } = services.worker.environment;
  const [, address, port] = services["relay-front"].command;
  expect(FACTORY_GATEWAY_URL).toBe(`http://${address}:${port}`);
  expect(services["relay-back"].command).toEqual(["back", "worker", `${FACTORY_GATEWAY_PORT}`]);
});

test.for(["setup", "server", "worker"])("every variable given to %s is a setting", (name) => {
  expect(settings).toEqual(expect.arrayContaining(Object.keys(services[name].environment)));
});

test(".env.example has every variable that compose reads, no unknown one, and no value", () => {
  const example = read(".env.example");
  const offered = captures(example, /^(?:# )?([A-Z_]+)=/gm);
  const composed = captures(read("compose.yml"), /\$\{(\w+)/g);
  expect(offered).toEqual(expect.arrayContaining(composed));
  expect([...settings, ...composed]).toEqual(expect.arrayContaining(offered));
  expect(Object.values(parseEnv(example)).join("")).toBe("");
});
