import { type Git, objectId } from "./git.ts";

/** One path as a diff leaves it. The mode and blob of a deleted path are all zeros. */
export interface Change {
  path: string;
  mode: string;
  blob: string;
  oldMode: string;
  oldBlob: string;
}

/** Reads the output of a diff with `--raw -z --no-renames`. */
export function parseChanges(raw: string): Change[] {
  const entries = raw.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g);
  return Array.from(entries, ([, oldMode = "", mode = "", oldBlob = "", blob = "", path = ""]) => {
    return { path, mode, blob, oldMode, oldBlob };
  });
}

/** Every path that differs between two commits or trees, which are given by id. */
export async function listChanges(git: Git, from: string, to: string): Promise<Change[]> {
  const ids = [from, to].map(objectId);
  return parseChanges(await git.recall(["diff-tree", "-r", "--raw", "-z", "--no-renames", ...ids]));
}
