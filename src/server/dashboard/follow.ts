import { setTimeout as sleep } from "node:timers/promises";
import type { SSEStreamingApi } from "hono/streaming";
import type { Signals } from "../../ledger/signals.ts";

/** Clocks, heartbeats and the board change without a signal. */
const lookEveryMs = 3000;
/** A burst of output makes one update. */
const restMs = 300;

interface Version {
  html: string;
  subjects?: string[];
}

/** Sends each new version of a page until the reader leaves. */
export async function follow(stream: SSEStreamingApi, signals: Signals, look: () => Promise<Version>): Promise<void> {
  let shown: Version | undefined;
  let changed = new AbortController();
  stream.onAbort(() => changed.abort());

  while (!stream.aborted) {
    changed = new AbortController();
    // The watch begins before the look, so that no change falls between them.
    const watched = shown?.subjects ?? [];
    const watches = watched.map((subject) => signals.watch(subject, () => changed.abort()));
    try {
      const next = await look();
      // A comment keeps a proxy from closing a quiet stream.
      await (next.html === shown?.html ? stream.write(":\n\n") : stream.writeSSE({ data: next.html }));
      shown = next;
      if (next.subjects?.some((subject) => !watched.includes(subject))) changed.abort();
      await sleep(lookEveryMs, undefined, { signal: changed.signal, ref: false }).catch(() => {});
    } finally {
      for (const end of watches) end();
    }
    await sleep(restMs, undefined, { ref: false });
  }
}
