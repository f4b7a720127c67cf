import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "vitest";
import type { Computer, Computers, Line, Process } from "../../src/computers/computer.ts";
import type { Checkout } from "../../src/core/checkout.ts";
import { makeCheckout } from "./repository.ts";

/** A loopback server that answers with its name and the path, and remembers the paths. */
export interface Site {
  port: number;
  requests: string[];
  close(): void;
}

export interface Host {
  /** A scratch folder on the host. */
  folder: string;
  gateway: Site;
  /** What every name under `.test` should lead to. */
  site: Site;
}

/** Each call with the same host stands for another worker of one deployment. */
export type MakeComputers = (host: Host) => Computers;

interface Fixtures {
  host: Host;
  checkout: Checkout;
  computers: Computers;
  otherWorker: Computers;
  computer: Computer;
}

export interface Network {
  /** Where the gateway listens. By default, on loopback. */
  gatewayHost?: string;
  /** For computers that have their own DNS: the port of the site that it leads them to, or false if there is none. */
  sitePort?: number | false;
}

export function testWith(make: MakeComputers, { gatewayHost }: Network = {}) {
  return test.extend<Fixtures>({
    host: async ({ task: _ }, use) => {
      const folder = await mkdtemp(join(tmpdir(), "computers-"));
      const [gateway, site] = await Promise.all([serve("gateway", gatewayHost), serve("site")]);
      await use({ folder, gateway, site });
      gateway.close();
      site.close();
      await rm(folder, { recursive: true });
    },
    checkout: async ({ host }, use) => use(await makeCheckout(join(host.folder, "repository"))),
    computers: async ({ host }, use) => {
      const computers = make(host);
      await use(computers);
      for (const name of await computers.list()) await (await computers.open(name))?.release();
      await computers.close();
    },
    otherWorker: async ({ host }, use) => {
      const computers = make(host);
      await use(computers);
      await computers.close();
    },
    computer: async ({ computers, checkout }, use) =>
      use(await computers.create({ name: "one", checkout, allowedHosts: ["allowed.test", "*.wild.allowed.test"] })),
  });
}

/** The output of a command that must succeed. */
export async function outputOf(computer: Computer | undefined, command: string): Promise<string> {
  const exit = await computer?.run(command);
  if (exit?.code !== 0) throw new Error(`${command} gave ${JSON.stringify(exit)}`);
  return exit.output.trim();
}

export function follow(process: Process, offset = 0, signal = new AbortController().signal): AsyncIterator<Line> {
  return process.lines(offset, signal)[Symbol.asyncIterator]();
}

export async function allLines(process: Process, offset = 0): Promise<Line[]> {
  const lines = [];
  for await (const line of process.lines(offset, new AbortController().signal)) lines.push(line);
  return lines;
}

async function serve(name: string, address = "127.0.0.1"): Promise<Site> {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url ?? "");
    response.end(`${name} ${request.url}`);
  });
  await once(server.listen(0, address), "listening");
  return { port: (server.address() as AddressInfo).port, requests, close: () => server.close() };
}
