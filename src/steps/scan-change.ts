import { setImmediate } from "node:timers/promises";
import type { CommitReader, Touched } from "../git/commit-reader.ts";
import type { Secrets } from "../text/secrets.ts";

interface Leak {
  file: Touched;
  kinds: string[];
}

/** A large file is read in windows, so that the worker goes on renewing its leases. No secret outgrows the overlap. */
const windowBytes = 2 ** 20;
const overlapBytes = 2 ** 14;

/** The files to which a change adds a secret. One that a file had, or that a deleted file had, is already pushed. */
export async function leaksIn(reader: CommitReader, secrets: Secrets, files: readonly Touched[]): Promise<Leak[]> {
  const leaks: Leak[] = [];
  let moved: Map<string, string> | undefined;
  for (const file of files) {
    const { path, content, earlier } = file;
    if (!content) continue;
    const found = await secretsIn(secrets, await reader.behind(content), path);
    if (earlier.length === 0) for (const { value, kind } of secrets.find(path)) found.set(value, kind);
    if (found.size === 0) continue;

    const had = await earlierSecrets(reader, secrets, [file]);
    moved ??= await earlierSecrets(
      reader,
      secrets,
      files.filter((other) => !other.content),
    );
    const added = [...found].filter(([value]) => !had.has(value) && !moved?.has(value));
    if (added.length > 0) leaks.push({ file, kinds: [...new Set(added.map(([, kind]) => kind))] });
  }
  return leaks;
}

/** The kind of each secret that these files had before the change, by its value. */
export async function earlierSecrets(
  reader: CommitReader,
  secrets: Secrets,
  files: readonly Touched[],
): Promise<Map<string, string>> {
  const all = new Map<string, string>();
  for (const { path, earlier } of files) {
    for (const blob of earlier) {
      for (const [value, kind] of await secretsIn(secrets, await reader.blob(blob), path)) all.set(value, kind);
    }
  }
  return all;
}

/** The kind of each secret, by its value. */
export async function secretsIn(secrets: Secrets, content: Buffer, path: string): Promise<Map<string, string>> {
  const found = new Map<string, string>();
  for (let at = 0; at < content.length; at += windowBytes) {
    const text = content.toString("utf8", at, at + windowBytes + overlapBytes).replaceAll("\r\n", "\n");
    // Without its NUL bytes, UTF-16 reads as plain text.
    const readings = text.includes("\0") ? [text, text.replaceAll("\0", "")] : [text];
    for (const { value, kind } of readings.flatMap((reading) => secrets.find(reading, path))) found.set(value, kind);
    await setImmediate();
  }
  return found;
}

/** The files with a line that opens or closes a conflict, and that neither parent has. */
export async function conflictedAmong(reader: CommitReader, files: readonly Touched[]): Promise<Touched[]> {
  const conflicted: Touched[] = [];
  for (const file of files) {
    const markers = file.content ? markersIn(await reader.behind(file.content)) : [];
    if (markers.length === 0) continue;
    const earlier = await Promise.all(file.earlier.map((blob) => reader.blob(blob)));
    const known = new Set(earlier.flatMap(markersIn));
    if (markers.some((marker) => !known.has(marker))) conflicted.push(file);
  }
  return conflicted;
}

function markersIn(content: Buffer): string[] {
  return content.toString("latin1").match(/^(?:<{7}|>{7}) .*/gm) ?? [];
}
