import type { Handler } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";
import { driveTargets } from "../src/steps/watchdog/drive-targets.ts";
import { redeliver } from "../src/steps/watchdog/redeliver.ts";
import { isTimeToList, knownRoster, listRoster } from "../src/steps/watchdog/roster.ts";
import type { Sweep } from "../src/steps/watchdog/schedule.ts";
import { sweepInstallation } from "../src/steps/watchdog/sweep-installation.ts";
import { tryEach } from "../src/steps/watchdog/try-each.ts";

/** The watchdog's sweep: finds the jobs that are missing, the webhooks that never came, and new repositories. */
export function discoveryJob(services: Services): Handler<"discovery"> {
  const { log, repositories } = services;
  return {
    kind: "discovery",
    concurrency: 1,
    async run({ routine }: Sweep): Promise<void> {
      await driveTargets(services);

      const thorough = !routine || (await isTimeToList(services));
      if (thorough || (await repositories.sweeps.deliveries()).backlog) {
        await redeliver(services).catch((err) => log.warn({ err }, "The sweep could not redeliver webhooks"));
      }
      const roster = thorough ? await listRoster(services) : await knownRoster(services);
      await tryEach(log, roster, (installation) => sweepInstallation(services, installation));
    },
  };
}
