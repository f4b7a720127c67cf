import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/** Writes the admin's file, and gives the variable that names it. */
export function declare(content: object | string) {
  const folder = mkdtempSync(join(tmpdir(), "factory-connections-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const path = join(folder, "connections.yml");
  writeFileSync(path, typeof content === "string" ? content : JSON.stringify(content));
  return { FACTORY_CONNECTIONS: path };
}

/** A command that prints this. */
export function printing(value: object) {
  return `echo '${JSON.stringify(value)}'`;
}

export function inMinutes(minutes: number) {
  return new Date(Date.now() + minutes * 60_000).toISOString();
}
