import { fingerprint } from "../src/core/fingerprint.ts";
import type { Input } from "../src/core/input.ts";
import { Fault } from "../src/core/problem.ts";
import type { Target } from "../src/core/state.ts";
import type { Surface } from "../src/core/surface.ts";
import { outdated } from "../src/core/view.ts";
import { show } from "../src/github/show.ts";
import type { Handler } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";

/** Makes GitHub match the view, one write at a time. While more is outdated, `apply` makes it due again. */
export function mirrorJob({ config, ledger, github }: Services): Handler<"mirror"> {
  async function write(target: Target, surface: Surface): Promise<Input> {
    const subject = { key: surface.key, fingerprint: fingerprint(surface) };
    try {
      const written = await show(github, target, surface, config.FACTORY_DASHBOARD_URL);
      return { type: "write.done", ...subject, gist: surface.gist, ...written };
    } catch (error) {
      if (error instanceof Fault) return { type: "write.refuse", ...subject, problem: error.problem };
      throw error;
    }
  }

  return {
    kind: "mirror",
    concurrency: 20,
    async run({ target: id }): Promise<void> {
      const target = await ledger.read(id);
      const [surface] = target ? outdated(target, Date.now()) : [];
      if (!target || !surface) return;
      const intent = await ledger.apply(id, { type: "write.intend", key: surface.key });
      if (!intent.refusal) await ledger.apply(id, await write(target, surface));
    },
  };
}
