import { once } from "node:events";
import http from "node:http";
import net from "node:net";
import tls from "node:tls";
import { expect, onTestFinished, test } from "vitest";

const host = "outside.invalid";
const refusal = `Tests may connect only to loopback, not to ${host}`;

function lookup(): never {
  throw new Error("The name was looked up");
}

test("a connection to another host throws before its name is looked up", () => {
  expect(() => net.connect({ host, port: 80, lookup })).toThrow(refusal);
  expect(() => tls.connect({ host, port: 443, lookup })).toThrow(refusal);
  expect(() => new net.Socket().connect(80, host)).toThrow(refusal);
});

test("fetch is held to loopback too", async () => {
  await expect(fetch(`https://${host}/`)).rejects.toMatchObject({ cause: { message: refusal } });
});

test.for(["127.0.0.1", "localhost"])("%s can be reached", async (name) => {
  const server = http.createServer((_request, response) => response.end("hello")).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const { port } = server.address() as net.AddressInfo;
  expect(await (await fetch(`http://${name}:${port}/`)).text()).toBe("hello");
});
