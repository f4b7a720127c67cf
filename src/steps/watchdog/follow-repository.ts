import { branchOf } from "../../core/address.ts";
import type { Target } from "../../core/state.ts";
import { isBeyond, readNamed } from "../../github/blockers.ts";
import { readHeads } from "../../github/heads.ts";
import type { Installed, Surveyed } from "../../github/installations.ts";
import { readSettingsNode, settingsIn, versionOf } from "../../github/settings.ts";
import { hintRepository, lookAgain } from "../hint.ts";
import type { Services } from "../services.ts";

/** A rename, a transfer or an archiving shows in the survey, so to find one costs no request. */
export async function followMove(services: Services, here: Installed, running: Target[]): Promise<void> {
  const { installationId, repositoryId, repositoryNodeId, repository, archived } = here;
  const moved = running.some(
    ({ place }) => archived || place.repository !== repository || place.installationId !== installationId,
  );
  if (moved) await hintRepository(services, { installationId, repositoryId, repositoryNodeId });
}

/** The settings say which issues are worth a snapshot, so they come first. */
export async function followSettings(services: Services, here: Surveyed, running: Target[]): Promise<void> {
  const { github, repositories } = services;
  const { installationId, repositoryNodeId, settings } = here;
  const { version } = await repositories.intake(here);
  if (version === versionOf(settings)) return;

  const node = settings.settings
    ? await readSettingsNode(await github.installation(installationId), repositoryNodeId)
    : settings;
  // With no version, the push was heard, and the runs were told then.
  if (version !== undefined) await lookAgain(services, running);
  await repositories.learnIntake(here, settingsIn(node), versionOf(node));
}

/** Factory's own pushes leave the heads as its receipts have them, so they cost no snapshot. */
export async function followPushes(services: Services, here: Installed, running: Target[]): Promise<void> {
  if (running.length === 0) return;
  const branches = new Set(
    running.flatMap(({ place, base }) => [branchOf(place.number), ...(base ? [base.branch] : [])]),
  );
  const octokit = await services.github.installation(here.installationId);
  const heads = await readHeads(octokit, here.repositoryNodeId, [...branches]);
  const moved = running.filter(
    ({ place, base, branch }) =>
      heads.get(branchOf(place.number)) !== branch.head || (base && heads.get(base.branch) !== base.head),
  );
  await lookAgain(services, moved);
}

/** A public repository that lacks the App sends no webhooks, so the open blockers there are asked about. */
export async function followFarBlockers(
  services: Services,
  here: Installed,
  running: Target[],
  heard: Set<string>,
): Promise<void> {
  const far = running
    .flatMap(({ blockers }) => Object.entries(blockers))
    .flatMap(([ref, state]) => (state === "open" && isBeyond(heard, ref) ? [ref] : []));
  const octokit = await services.github.installation(here.installationId);
  const closed = (await readNamed(octokit, here.repository, [...new Set(far)])).filter(({ state }) => state !== "open");
  await lookAgain(
    services,
    running.filter(({ blockers }) => closed.some(({ ref }) => blockers[ref] === "open")),
  );
}
