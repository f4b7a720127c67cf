import { fingerprint } from "../src/core/fingerprint.ts";
import type { Input } from "../src/core/input.ts";
import { Fault } from "../src/core/problem.ts";
import type { Target } from "../src/core/state.ts";
import type { Surface } from "../src/core/surface.ts";
import { isProgress, nextWrites } from "../src/core/view.ts";
import { show } from "../src/github/show.ts";
import type { Handler } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";

/** Makes GitHub match the view, a step at a time. While more is outdated, `apply` makes it due again. */
export function mirrorJob({ config, ledger, github, log }: Services): Handler<"mirror"> {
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

  async function mirror(target: Target, surface: Surface): Promise<void> {
    const intent = await ledger.apply(target.id, { type: "write.intend", key: surface.key });
    if (!intent.refusal) await ledger.apply(target.id, await write(target, surface));
  }

  return {
    kind: "mirror",
    concurrency: 20,
    async run({ target: id }): Promise<void> {
      const target = await ledger.read(id);
      const [surface, beside] = target ? nextWrites(target, Date.now()) : [];
      if (!target || !surface) return;
      // It stays due, and the next receipt or sweep asks again. A delayed job would hold up the news as well.
      if (isProgress(target, surface) && !(await github.budget.hasSpareWrites(target.place.installationId))) return;

      // If the second fails it stays due, and gets a job and retries of its own.
      const second = beside && mirror(target, beside).catch((err) => log.info({ err }, "A write waits for its turn"));
      await mirror(target, surface).finally(() => second);
    },
  };
}
