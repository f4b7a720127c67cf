import { appendFile, readFile } from "node:fs/promises";
import { maxRefusalLength, maxRefusals, parseRefusals } from "../egress.ts";
import { ifMissing } from "./if-missing.ts";

export async function readRefusals(file: string): Promise<string[]> {
  return parseRefusals(await readFile(file, "utf8").catch(ifMissing("")));
}

export async function recordRefusal(file: string, host: string): Promise<void> {
  const entry = host.slice(0, maxRefusalLength);
  const known = await readRefusals(file);
  if (known.length < maxRefusals && !known.includes(entry)) await appendFile(file, `${entry}\n`);
}
