import { statfsSync } from "node:fs";
import { leastRoom } from "../full-disk.ts";

const lookEveryMs = 100;

/** Looks at the folder's disk until the work has ended, since it may be full for only a part of that time. */
export async function watchDisk<T>(folder: string, work: Promise<T>): Promise<{ result: T; wasFull: boolean }> {
  let wasFull = isFull(folder);
  const watch = setInterval(() => {
    wasFull ||= isFull(folder);
  }, lookEveryMs);
  const result = await work.finally(() => clearInterval(watch));
  return { result, wasFull: wasFull || isFull(folder) };
}

function isFull(folder: string): boolean {
  try {
    const { blocks, bavail, bsize, files, ffree } = statfsSync(folder);
    // A file system gives a total of 0 for what it does not count.
    return (blocks > 0 && bavail * bsize < leastRoom.bytes) || (files > 0 && ffree < leastRoom.files);
  } catch {
    // The computer is gone, which its next use will show.
    return false;
  }
}
