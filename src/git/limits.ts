import { dirname } from "node:path/posix";
import { Fault } from "../core/problem.ts";

export const mebibyte = 2 ** 20;

/** The most that one candidate may hold. */
export const candidateLimits = {
  patchBytes: 100 * mebibyte,
  /** The size of the files that it adds or changes, taken together. */
  expandedBytes: 200 * mebibyte,
  paths: 25_000,
  pathLength: 4096,
  /** What git may allocate while it applies the patch. */
  memoryBytes: 1024 * mebibyte,
} as const;

/** Refuses by what the patch declares, before git expands any of it. */
export function limitPatch(patch: Uint8Array): void {
  limitPatchBytes(patch.length);
  // A file's own lines all have a prefix in a patch, so only a header can follow a newline like this.
  const text = `\n${Buffer.from(patch).toString("latin1")}`;
  limitMatches(text, /\ndiff --git /g);
  limitMatches(text, /\n\+\+\+ [^\n]*\n@@ /g);

  let declared = 0;
  for (const [, size] of text.matchAll(/\n(?:literal|delta) (\d+)/g)) declared += Number(size);
  limitExpandedBytes(declared);
}

export function limitPatchBytes(bytes: number): void {
  const limit = candidateLimits.patchBytes;
  if (bytes > limit) throw tooLarge(`Its patch is over ${limit / mebibyte} MiB.`);
}

export function limitExpandedBytes(bytes: number): void {
  if (bytes > candidateLimits.expandedBytes) throw filesOverLimit();
}

export function filesOverLimit(): Fault {
  return tooLarge(`Its files are over ${candidateLimits.expandedBytes / mebibyte} MiB.`);
}

/** Folders have the same cap as files, since git writes an object for each. */
export function limitPaths(paths: readonly string[]): void {
  limitCount(paths.length, "files");
  const folders = new Set(["."]);
  for (const path of paths) {
    if (path.length > candidateLimits.pathLength) throw tooLarge(`This path is too long: ${path.slice(0, 200)}…`);
    // Deepest first, since a known folder's parents are known too.
    for (let folder = dirname(path); !folders.has(folder); folder = dirname(folder)) folders.add(folder);
    limitCount(folders.size - 1, "folders");
  }
}

function limitMatches(text: string, fileHeader: RegExp): void {
  let files = 0;
  for (const _header of text.matchAll(fileHeader)) limitCount(++files, "files");
}

function limitCount(count: number, things: string): void {
  if (count > candidateLimits.paths) throw tooLarge(`It touches more than ${candidateLimits.paths} ${things}.`);
}

function tooLarge(detail: string): Fault {
  return new Fault("candidate_too_large", detail);
}
