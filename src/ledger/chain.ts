import { createHash } from "node:crypto";
import { Fault } from "../core/problem.ts";
import type { Receipt } from "../core/receipt.ts";

/** A receipt as it is stored. Its hash covers the exact bytes of its body and the hash before it. */
export interface Link {
  body: string;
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

export function hashOf(previous: string, body: string): string {
  return createHash("sha256").update(previous).update("\n").update(body).digest("hex");
}
