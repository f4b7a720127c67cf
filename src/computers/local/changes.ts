import { watch } from "node:fs";

/** A worker that is killed changes no file, so a watcher in another worker looks again this often. */
const quietMs = 1000;

/** Yields at once, and again whenever something in the folders has changed since, until the signal. */
export async function* changes(folders: readonly string[], signal: AbortSignal): AsyncGenerator<void> {
  const done = new AbortController();
  let changed = Promise.withResolvers<void>();
  const wake = (): void => changed.resolve();
  const timer = setInterval(wake, quietMs);
  try {
    signal.addEventListener("abort", wake, { signal: done.signal });
    for (const folder of folders) watchIfThere(folder, done.signal, wake);
    while (!signal.aborted) {
      changed = Promise.withResolvers();
      yield;
      await changed.promise;
    }
  } finally {
    clearInterval(timer);
    done.abort();
  }
}

function watchIfThere(folder: string, signal: AbortSignal, listener: () => void): void {
  try {
    watch(folder, { signal }, listener).on("error", listener);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
  }
}
