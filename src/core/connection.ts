import { z } from "zod";
import { type Access, ConnectionName } from "./connection-settings.ts";
import { probeOf } from "./inquiry/inquiry.ts";
import type { Attempt, Target } from "./state.ts";

const Text = z.string().trim().min(1);

/** It goes into a program's own configuration file, unquoted. */
const Word = Text.regex(/^[\w.:/@-]+$/, "must be one word of letters, digits and . : / @ - _");

/** A name passes to whoever takes it after a rename. An id never does. */
const Repositories = z
  .array(z.int("must be a repository's id, not its name. To find it: gh api repos/OWNER/NAME --jq .id").min(1))
  .default([]);

const Hosts = z.array(
  Text.toLowerCase().regex(/^(\*\.)?([a-z0-9-]+\.)+[a-z][a-z0-9-]*$/, "must be a host name, such as *.example.org"),
);

function address(protocol: RegExp, example: string): z.ZodURL {
  return z
    .url({ protocol, error: `must be an address such as ${example}`, abort: true })
    .refine((url) => !/[?#]|\/\/[^/]*@/.test(url), "must have no user, password, query or fragment");
}

const common = { description: Text.max(500).default(""), repositories: Repositories };

const minted = { ...common, writable: Repositories, command: Text, writeCommand: Text.optional() };

const relayed = {
  ...common,
  url: address(/^https?$/, "https://example.org/api").transform((url) => new URL(url).href.replace(/\/*$/, "/")),
  token: Text.regex(/^[!-~]{12,}$/, "must be 12 or more ASCII characters, with no spaces"),
  user: Text.optional(),
  header: Text.toLowerCase()
    .regex(/^[\w-]+$/, "must be a header's name, such as x-api-key")
    .default("authorization"),
};

const Scope = Text.regex(/^@[a-z0-9][\w.-]*$/, 'must be a scope in quotes, such as "@acme"');

const Declaration = z
  .discriminatedUnion(
    "kind",
    [
      z.strictObject({ kind: z.literal("aws"), ...minted, hosts: Hosts, region: Word.default("us-east-1") }),
      z.strictObject({ kind: z.literal("gcp"), ...minted, hosts: Hosts, audience: Word, project: Word.optional() }),
      z.strictObject({
        kind: z.literal("kubernetes"),
        ...minted,
        server: address(/^https$/, "https://cluster.example.org"),
        certificateAuthority: Text.regex(/^-----BEGIN CERTIFICATE-----/, "must be a certificate in PEM form")
          .refine((pem) => !pem.includes("PRIVATE KEY"), "must not hold a private key")
          .optional(),
        namespace: Word.optional(),
      }),
      z.strictObject({ kind: z.enum(["http", "jira"]), ...relayed, writable: Repositories }),
      z.strictObject({
        kind: z.literal("npm"),
        ...relayed,
        scopes: z.array(Scope).default([]),
        hosts: Hosts.default([]),
      }),
    ],
    "must be one of aws, gcp, kubernetes, jira, http, npm",
  )
  .refine((one) => !("command" in one) || one.writable.length === 0 || one.writeCommand, {
    path: ["writeCommand"],
    error: "must be set when writable is",
  });

/** The admin's file. */
export const Declarations = z.record(ConnectionName, Declaration, {
  error: ({ code }) => (code === "invalid_key" ? undefined : 'must be connections, each under its own "name:"'),
});

export type Connection = z.infer<typeof Declaration> & { name: string };

/** One whose programs fetch an expiring credential, and call the system themselves. */
export type Minted = Extract<Connection, { command: string }>;

/** One whose calls go through the gateway, which adds the credential. */
export type Relayed = Extract<Connection, { token: string }>;

export type Registry = Extract<Connection, { kind: "npm" }>;

/** What is asked for, by the connection's name. */
export type Wishes = Readonly<Record<string, Access>>;

export interface Scoped {
  connection: Connection;
  access: Access;
}

export function wishesOf(target: Target, attempt: Pick<Attempt, "task">): Wishes {
  const probe = probeOf(target, attempt);
  return probe ? Object.fromEntries(probe.connections.map((name) => [name, "read"])) : target.settings.connections;
}

export function allows(connection: Connection, repositoryId: number, access: Access): boolean {
  const writes = "writable" in connection && connection.writable.includes(repositoryId);
  return writes || (access === "read" && connection.repositories.includes(repositoryId));
}

/** The wishes that the admin allows, in their order. */
export function scopesOf(declared: readonly Connection[], repositoryId: number, wishes: Wishes): Scoped[] {
  return Object.entries(wishes).flatMap(([name, access]) => {
    const connection = declared.find((one) => one.name === name);
    return connection && allows(connection, repositoryId, access) ? [{ connection, access }] : [];
  });
}

export function registriesIn(scopes: readonly Scoped[]): Registry[] {
  return scopes.flatMap(({ connection }) => (connection.kind === "npm" ? [connection] : []));
}

/** What a computer must reach by itself. */
export function hostsOf({ connection }: Scoped): string[] {
  if (connection.kind === "kubernetes") return [new URL(connection.server).hostname];
  if (connection.kind === "gcp") return ["sts.googleapis.com", ...connection.hosts];
  return "hosts" in connection ? connection.hosts : [];
}
