import { createHash } from "node:crypto";
import { Fault } from "../core/problem.ts";
import type { Receipt } from "../core/receipt.ts";

/** A receipt as it is stored. Its hash covers the exact bytes of its body and the hash before it. */
export interface Link {
  body: string;
  hash: string;
}

/** Where a chain ends. An empty one ends at 0, with its origin for a hash. */
export interface End {
  seq: number;
  hash: string;
}

const format = 1;

export function seal(previous: string, receipt: { type: string; seq: number; at: number }): Link {
  const body = JSON.stringify({ format, ...receipt });
  return { body, hash: hashOf(previous, body) };
}

export function unseal<T = Receipt>(previous: string, { body, hash }: Link, where: string): T {
  if (hashOf(previous, body) !== hash) throw new Fault("chain_broken", `The first bad link is ${where}.`);
  return JSON.parse(body);
}

/** The receipts before the first bad link, and that link's number if there is one. */
export function verify<T = Receipt>(origin: string, links: Link[]): { sound: T[]; bad: number | undefined } {
  const at = links.findIndex(({ body, hash }, n) => hashOf(links[n - 1]?.hash ?? origin, body) !== hash);
  const sound = at < 0 ? links : links.slice(0, at);
  return { sound: sound.map(({ body }) => JSON.parse(body)), bad: at < 0 ? undefined : at + 1 };
}

/** How a chain that is offered stands to the one that is kept. */
export type Kinship = "longer" | "same" | "shorter" | "different";

export function kinship(offered: Link[], kept: Link[]): Kinship {
  const differs = ({ body, hash }: Link, n: number): boolean => body !== offered[n]?.body || hash !== offered[n]?.hash;
  if (kept.slice(0, offered.length).some(differs)) return "different";
  if (offered.length === kept.length) return "same";
  return offered.length > kept.length ? "longer" : "shorter";
}

export function endOf(origin: string, links: Link[]): End {
  return { seq: links.length, hash: links.at(-1)?.hash ?? origin };
}

export function linksOf(entries: [id: string, fields: string[]][]): Link[] {
  return entries.map(([, [, body = "", , hash = ""]]) => ({ body, hash }));
}

export function hashOf(previous: string, body: string): string {
  return createHash("sha256").update(previous).update("\n").update(body).digest("hex");
}
