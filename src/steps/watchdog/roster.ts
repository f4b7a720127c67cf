import { type Installed, listInstallations, listRepositories } from "../../github/installations.ts";
import type { Installation } from "../../ledger/sweeps.ts";
import type { Services } from "../services.ts";
import { overlapMs } from "./schedule.ts";
import { tryEach } from "./try-each.ts";

/** Webhooks tell of new installations and repositories at once, so the lists only make up for lost ones. */
const listEveryMs = 5 * 60_000;

export async function isTimeToList({ repositories }: Services): Promise<boolean> {
  return Date.now() - (await repositories.sweeps.roster()).listedAt >= listEveryMs;
}

export async function knownRoster({ repositories }: Services): Promise<Installation[]> {
  return (await repositories.sweeps.roster()).installations;
}

/** Asks GitHub where the App is installed. An installation that cannot be listed stays as it was known. */
export async function listRoster(services: Services): Promise<Installation[]> {
  const { github, repositories, log } = services;
  const [began, before] = [Date.now(), await repositories.sweeps.roster()];
  const known = new Map(before.installations.map(({ id, installed }) => [id, installed]));
  const installations = (await listInstallations(github)).map((id) => ({ id, installed: known.get(id) ?? [] }));

  const whole = await tryEach(log, installations, async (installation) => {
    const listed = await listRepositories(github, installation.id);
    for (const repository of listed) if (!repository.archived) await repositories.witness(repository, began);
    // The routine sweeps since the last listing have passed a new repository by.
    if (before.listedAt > 0 && hasNew(listed, installation.installed)) {
      await repositories.sweepAgain(installation.id, before.listedAt - overlapMs);
    }
    installation.installed = listed;
  });
  const everywhere = installations.flatMap(({ installed }) => installed);
  if (whole) await repositories.keepOnly(everywhere, began);
  await repositories.sweeps.saveRoster({ listedAt: began, installations });
  return installations;
}

function hasNew(listed: Installed[], before: Installed[]): boolean {
  const swept = new Set(before.filter(({ archived }) => !archived).map(({ repositoryId }) => repositoryId));
  return listed.some(({ repositoryId, archived }) => !archived && !swept.has(repositoryId));
}
