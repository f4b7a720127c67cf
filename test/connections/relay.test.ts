import { gzipSync, zstdCompressSync } from "node:zlib";
import { expect, test } from "vitest";
import { declaredConnections } from "../../src/config/connections.ts";
import type { Registry } from "../../src/core/connection.ts";
import { servePackage } from "../../src/gateway/connect/registry.ts";
import { overridesMethod, relay } from "../../src/gateway/connect/relay.ts";
import { listen } from "../gateway/rig.ts";
import { declare } from "./declare.ts";

const token = "lasting+secret/of&ours=1";
const request = new Request("http://127.0.0.1/");

async function answering(body: string | Buffer, headers = {}, declaration = {}) {
  const { url } = await listen((_, response) => response.writeHead(200, headers).end(body));
  const declared = { kind: "npm", url: `${url}/npm`, user: "me", token, ...declaration };
  return declaredConnections(declare({ declared }))[0] as Registry;
}

async function bodyFrom(connection: Registry) {
  return (await relay(connection, new URL(connection.url), request, 2 ** 20)).body.toString();
}

test.each([
  ["JSON with more escapes than it needs", "lasting\\u002Bsecret\\/of\\u0026ours\\u003d1"],
  ["HTML", "lasting&#43;secret&#x2F;of&amp;ours=1"],
  ["an address, partly escaped", "lasting%2bsecret/of%26ours%253D1"],
  ["an npmrc's password", btoa(token)],
  ["UTF-16", Buffer.from(token, "utf16le")],
  ["gzip", gzipSync(token), { "content-encoding": "gzip" }],
  ["zstd, which fetch asks for over HTTPS", zstdCompressSync(token), { "content-encoding": "zstd" }],
])("promise 2: the token is taken out of %s", async (...[, body, headers]) => {
  expect(await bodyFrom(await answering(body, headers))).toBe("REDACTED");
});

test("a token as long as a large JWT is taken out too", async () => {
  const long = "eyJhbGciOiJSUzI1-NiIsImtpZCI6Ij_".repeat(300);
  expect(await bodyFrom(await answering(`<${long}>`, {}, { token: long }))).toBe("<REDACTED>");
});

test("promise 2: no part of a long token that has an escape of its own gets through", async () => {
  const signed = `${"a".repeat(299)}%25${"b".repeat(298)}`;
  expect(await bodyFrom(await answering(signed, {}, { token: signed }))).toBe("REDACTED");
});

test("an answer that cannot be unpacked is not handed on", async () => {
  const connection = await answering(gzipSync(token), { "content-encoding": "gzip, other" });
  await expect(bodyFrom(connection)).rejects.toThrow("cannot read");
});

test.each([
  ["a?_method=PUT", true],
  ["a?b=1;%5FMETHOD=PUT", true],
  ["a?.method=PUT", true],
  ["a?$httpMethod=PUT", true],
  ["a?X-HTTP-Method-Override=PUT", true],
  ["a?method=card&payment_method=card", false],
])("whether %s names a method of its own: %s", (path, expected) => {
  expect(overridesMethod(path)).toBe(expected);
});

test.each([
  [["@acme"], "npm/@acme/a/-/a-1.0.0.tgz", null],
  [["@acme"], "@other/a?/@acme", "@other/a?/@acme"],
  [["@acme"], "npm/-/npm-1.0.0.tgz", "npm/-/npm-1.0.0.tgz"],
  [[], "-/npm/v1/tokens", "-/npm/v1/tokens"],
])("with the scopes %j, only a private package is fetched with the token: %s", async (scopes, path, onNpmjs) => {
  const { headers } = await servePackage(await answering("private", {}, { scopes }), path, request.url, request);
  expect(headers.get("location")).toBe(onNpmjs && `https://registry.npmjs.org/${onNpmjs}`);
});
