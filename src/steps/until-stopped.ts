import type { Services } from "./services.ts";

/** Runs `work` with a signal that also fires if the target's run stops. That is no failure, so it is not thrown. */
export async function untilStopped(
  { ledger, signals, log }: Services,
  target: string,
  letGo: AbortSignal,
  work: (signal: AbortSignal) => Promise<void>,
): Promise<void> {
  const stopped = new AbortController();
  async function look(): Promise<void> {
    if ((await ledger.read(target))?.run.status !== "running") stopped.abort();
  }

  const endWatch = signals.watch(target, () => look().catch((err) => log.warn({ err, target })));
  try {
    await work(AbortSignal.any([letGo, stopped.signal]));
  } catch (error) {
    if (!stopped.signal.aborted) throw error;
  } finally {
    endWatch();
  }
}
