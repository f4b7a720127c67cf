import type { Target } from "../core/state.ts";
import type { Services } from "./services.ts";

/**
 * Runs `work` with a signal that also fires once it is not wanted: by default, when the target's run stops.
 * That is no failure, so it is not thrown, and there is no result.
 */
export async function untilStopped<T>(
  { ledger, signals, log }: Services,
  target: string,
  letGo: AbortSignal,
  work: (signal: AbortSignal) => Promise<T>,
  isWanted: (target: Target) => boolean = ({ run }) => run.status === "running",
): Promise<T | undefined> {
  const stopped = new AbortController();
  async function look(): Promise<void> {
    const now = await ledger.read(target);
    if (!now || !isWanted(now)) stopped.abort();
  }

  const endWatch = signals.watch(target, () => look().catch((err) => log.warn({ err, target })));
  try {
    // The stop may have come before the watch.
    await look();
    return await work(AbortSignal.any([letGo, stopped.signal]));
  } catch (error) {
    if (!stopped.signal.aborted) throw error;
    return undefined;
  } finally {
    endWatch();
  }
}
