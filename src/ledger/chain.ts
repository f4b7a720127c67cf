import { createHash } from "node:crypto";
import { z } from "zod";
import { Fault } from "../core/problem.ts";
import type { Receipt } from "../core/receipt.ts";

/** A receipt as it is stored. Its hash covers the exact bytes of its body and the hash before it. */
export interface Link {
  body: string;
  hash: string;
}

export const Links = z.array(z.object({ body: z.string(), hash: z.string() })).min(1);

/** Where a chain ends. An empty one ends at 0, with its origin for a hash. */
export interface End {
  seq: number;
  hash: string;
}

/** Why a chain cannot be read from this link on. */
export interface Flaw {
  code: "chain_broken" | "format_newer" | "archive_unreadable";
  link: number;
}

export interface Verified<T = Receipt> {
  sound: T[];
  flaw?: Flaw;
}

/** Goes up when an older release would misread what this one stores. Every earlier format stays readable. */
export const format = 1;

export function seal(previous: string, receipt: { type: string; seq: number; at: number }): Link {
  const body = JSON.stringify({ format, ...receipt });
  return { body, hash: hashOf(previous, body) };
}

export function sealAll(previous: string, receipts: Receipt[]): Link[] {
  const links: Link[] = [];
  for (const receipt of receipts) links.push(seal(links.at(-1)?.hash ?? previous, receipt));
  return links;
}

/** The receipts that follow `after`, up to the first flaw. Only with the chain's `end` does a cut there show. */
export function verify<T = Receipt>(after: End, links: Link[], end?: End): Verified<T> {
  const sound: T[] = [];
  const flawed = (code: Flaw["code"]): Verified<T> => ({ sound, flaw: { code, link: after.seq + sound.length + 1 } });
  for (const [n, { body, hash }] of links.entries()) {
    const seq = after.seq + n + 1;
    const fitsEnd = !end || seq < end.seq || hash === end.hash;
    if (!fitsEnd || hashOf(links[n - 1]?.hash ?? after.hash, body) !== hash) return flawed("chain_broken");
    const receipt = parsed(body);
    if (isNewer(receipt)) return flawed("format_newer");
    if (receipt?.format !== format || receipt.seq !== seq) return flawed("chain_broken");
    sound.push(receipt as T);
  }
  return end && after.seq + links.length < end.seq ? flawed("chain_broken") : { sound };
}

/** Undefined for what is not JSON. */
export function parsed(text: string): Record<string, unknown> | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

export function isNewer(stored: Record<string, unknown> | undefined): boolean {
  return typeof stored?.format === "number" && stored.format > format;
}

export function describeFlaw({ code, link }: Flaw): string {
  if (code === "archive_unreadable") return "its archived receipts cannot be read";
  return code === "format_newer" ? `receipt ${link} is in a newer format` : `the first bad link is receipt ${link}`;
}

export function faultOf(flaw: Flaw, chain: string): Fault {
  return new Fault(flaw.code, `Of ${chain}, ${describeFlaw(flaw)}.`);
}

/** How a chain that is offered stands to the one that is kept. */
export type Kinship = "longer" | "same" | "shorter" | "different";

export function kinship(offered: Link[], kept: Link[]): Kinship {
  const differs = ({ body, hash }: Link, n: number): boolean => body !== offered[n]?.body || hash !== offered[n]?.hash;
  if (kept.slice(0, offered.length).some(differs)) return "different";
  if (offered.length === kept.length) return "same";
  return offered.length > kept.length ? "longer" : "shorter";
}

export function endOf(origin: string, links: Link[] = []): End {
  return { seq: links.length, hash: links.at(-1)?.hash ?? origin };
}

/** An end is recorded as "seq hash", apart from its stream, so that a cut shows. */
export function readEnd(recorded: string | null | undefined): End | undefined {
  const [seq, hash] = recorded?.split(" ") ?? [];
  return hash ? { seq: Number(seq), hash } : undefined;
}

export type Entries = [id: string, fields: string[]][];

export function linksOf(entries: Entries): Link[] {
  return entries.map(([, [, body = "", , hash = ""]]) => ({ body, hash }));
}

export function hashOf(previous: string, body: string): string {
  return createHash("sha256").update(previous).update("\n").update(body).digest("hex");
}
