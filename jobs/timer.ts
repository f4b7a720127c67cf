import type { Handler } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";

/** Lets a target's rules see that time has passed, and which workers there are. */
export function timerJob({ ledger, fleet }: Services): Handler<"timer"> {
  return {
    kind: "timer",
    concurrency: 10,
    async run({ target }): Promise<void> {
      await ledger.apply(target, { type: "tick", served: await fleet.served() });
    },
  };
}
