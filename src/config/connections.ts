import { readFileSync } from "node:fs";
import { parseDocument } from "yaml";
import type { z } from "zod";
import type { Address } from "../core/address.ts";
import { allows, type Connection, Declarations, type Relayed } from "../core/connection.ts";
import { Fault } from "../core/problem.ts";
import type { Config } from "./config.ts";
import { lineAt, tidy } from "./flaw.ts";
import { plainMessage } from "./plain-message.ts";

type Source = Pick<Config, "FACTORY_CONNECTIONS">;

let last: { text: string; connections: Connection[] } | undefined;

/** What the admin's file says now, so that taking a repository out of it needs no restart. */
export function declaredConnections({ FACTORY_CONNECTIONS: path }: Source): Connection[] {
  if (!path) return [];
  const text = read(path);
  if (last?.text !== text) last = { text, connections: parse(text) };
  return last.connections;
}

/** What a repository may use, in words that a model may read. */
export function connectionsFor(
  config: Source,
  { repositoryId }: Pick<Address, "repositoryId">,
): { name: string; kind: string; description: string }[] {
  return declaredConnections(config)
    .filter((connection) => allows(connection, repositoryId, "read"))
    .map(({ name, kind, description }) => ({ name, kind, description }));
}

export function credentialHeader({ header, user, token }: Relayed): Record<string, string> {
  if (user) return { [header]: `Basic ${base64(`${user}:${token}`)}` };
  return { [header]: header === "authorization" ? `Bearer ${token}` : token };
}

/** A connection's token, in each form that a server is likely to repeat. */
export function secretsOf(connection: Connection): string[] {
  if (!("token" in connection)) return [];
  const { user, token } = connection;
  return [...(user ? [base64(`${user}:${token}`)] : []), base64(token), token].flatMap((plain) => {
    const json = JSON.stringify(plain).slice(1, -1);
    return [...new Set([plain, encodeURIComponent(plain), json, json.replaceAll("/", "\\/")])];
  });
}

function base64(text: string): string {
  return Buffer.from(text).toString("base64");
}

function read(path: string): string {
  try {
    return tidy(new TextDecoder().decode(readFileSync(path)));
  } catch (cause) {
    throw new Fault("connections_invalid", `It could not be read (${(cause as NodeJS.ErrnoException).code}).`);
  }
}

/** No message quotes the file, since it holds secrets. */
function parse(text: string): Connection[] {
  const document = parseDocument(text);
  const [flaw] = document.errors;
  if (flaw) throw new Fault("connections_invalid", `Line ${lineAt(text, flaw.pos[0])} is not YAML (${flaw.code}).`);
  const { data, error } = Declarations.safeParse(valuesOf(document), { error: plainMessage });
  if (error) throw new Fault("connections_invalid", error.issues.map(describe).join("\n"));
  return Object.entries(data).map(([name, declaration]) => ({ ...declaration, name }));
}

function valuesOf(document: ReturnType<typeof parseDocument>): unknown {
  try {
    return document.toJS() ?? {};
  } catch {
    throw new Fault("connections_invalid", "A value that begins with * must be in quotes.");
  }
}

function describe(issue: z.core.$ZodIssue): string {
  const where = issue.path.join(".") || "The file";
  if (issue.code === "unrecognized_keys") {
    // With no space after its colon, a token is part of the key.
    return `${where}: has no key ${issue.keys.map((key) => `"${key.replace(/\W.*/s, "")}"`).join(", ")}`;
  }
  return `${where}: ${((issue.code === "invalid_key" && issue.issues[0]) || issue).message}`;
}
