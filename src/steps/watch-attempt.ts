import type { Ending } from "../core/state.ts";
import type { Services } from "./services.ts";

export interface Watch {
  /** Fires when the attempt must end. Its reason is the `Ending`. */
  signal: AbortSignal;
  end(): void;
}

export function watchAttempt({ ledger, signals, config, log }: Services, target: string, id: string): Watch {
  const controller = new AbortController();
  const endAs = (ending: Ending): void => controller.abort(ending);

  function look(): void {
    ledger.read(target).then(
      (state) => {
        const attempt = state?.attempts[id];
        if (!attempt || attempt.cancelled || attempt.ending) endAs({ kind: "aborted" });
      },
      (err) => log.error({ err, target }, "Could not read the target of a live attempt"),
    );
  }

  const unwatch = signals.watch(target, look);
  look();
  const timer = setTimeout(endAs, config.FACTORY_ATTEMPT_SECONDS * 1000, {
    kind: "failed",
    problem: { code: "attempt_timed_out" },
  });
  return {
    signal: controller.signal,
    end(): void {
      unwatch();
      clearTimeout(timer);
    },
  };
}
