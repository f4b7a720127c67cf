import { appendFile, readFile } from "node:fs/promises";
import { ifMissing } from "./if-missing.ts";

const maxRefusals = 100;
/** The longest host name, with a port. */
const maxLength = 259;

export async function readRefusals(file: string): Promise<string[]> {
  const text = await readFile(file, "utf8").catch(ifMissing(""));
  return [...new Set(text.split("\n").filter(Boolean))].slice(0, maxRefusals);
}

export async function recordRefusal(file: string, host: string): Promise<void> {
  const entry = host.slice(0, maxLength);
  const known = await readRefusals(file);
  if (known.length < maxRefusals && !known.includes(entry)) await appendFile(file, `${entry}\n`);
}
