import { branchOf } from "../src/core/address.ts";
import { isBeyond, readNamed } from "../src/github/blockers.ts";
import { withUnheardFeedback } from "../src/github/feedback.ts";
import { readHeads } from "../src/github/heads.ts";
import {
  ensureLabels,
  type Installed,
  listChangedIssues,
  listInstallations,
  listNewComments,
  listRepositories,
  type Surveyed,
  survey,
} from "../src/github/installations.ts";
import { readSettingsNode, settingsIn, versionOf } from "../src/github/settings.ts";
import type { Handler } from "../src/ledger/workers.ts";
import { hint, hintCommand, hintRepository, lookAgain, runningIn } from "../src/steps/hint.ts";
import type { Services } from "../src/steps/services.ts";
import { reclaimSlots } from "../src/steps/slot.ts";

export const sweepEveryMs = 60_000;

/** Sweeps overlap by this much, since GitHub's clock is not ours and its lists can lag. */
const overlapMs = 15_000;

/** The sweep: finds new repositories, the webhooks that never came, and the jobs that were never enqueued. */
export function discoveryJob(services: Services): Handler<"discovery"> {
  const { fleet, github, ledger, repositories, log } = services;

  async function sweep(installationId: number): Promise<Installed[]> {
    const [began, since] = [Date.now(), await repositories.sweptUntil(installationId)];
    const installed = await listRepositories(github, installationId);
    await each(installed, (repository) => followRepository(services, repository));
    const open = installed.filter(({ archived }) => !archived);
    for (const repository of open) await repositories.witness(repository, began);

    for (const repository of await survey(await github.installation(installationId), open, since)) {
      await followSettings(services, repository);
      if (repository.pushed) await followPushes(services, repository);
      if (repository.changed) await followIssues(services, repository, since);
    }
    await followPullRequests(services, installationId, open, since);
    await repositories.markSwept(installationId, began - overlapMs);
    const heard = new Set(open.map(({ repository }) => repository.toLowerCase()));
    await each(open, (repository) => followFarBlockers(services, repository, heard));
    await each(open, label);
    return installed;
  }

  async function label(repository: Installed): Promise<void> {
    const { labels } = (await repositories.intake(repository)).intake;
    if (await repositories.hasLabels(repository, labels)) return;
    if (!(await github.budget.hasSpareWrites(repository.installationId))) return;
    await ensureLabels(github, repository, labels);
    await repositories.markLabelled(repository, labels);
  }

  /** One that fails must not hold up the rest. The next sweep tries it again. */
  async function each<T, R>(items: T[], act: (item: T) => Promise<R>): Promise<R[]> {
    const results: R[] = [];
    for (const item of items) {
      await act(item).then(
        (result) => results.push(result),
        (err) => log.warn({ err, item }, "The sweep had to skip something"),
      );
    }
    return results;
  }

  return {
    kind: "discovery",
    concurrency: 1,
    async run(): Promise<void> {
      const began = Date.now();
      await reclaimSlots(services);
      await fleet.prune();
      const served = await fleet.served();
      await each(await ledger.busy(), (target) => ledger.apply(target, { type: "tick", served }));
      const installations = await listInstallations(github);
      const swept = await each(installations, sweep);
      if (swept.length === installations.length) await repositories.keepOnly(swept.flat(), began);
    },
  };
}

/** A rename, a transfer or an archiving shows in the list of repositories, so to find one costs no request. */
async function followRepository(services: Services, { repository, archived, ...from }: Installed): Promise<void> {
  const running = await runningIn(services, from.repositoryId);
  const moved = running.some(
    ({ place }) => archived || place.repository !== repository || place.installationId !== from.installationId,
  );
  if (moved) await hintRepository(services, from);
}

/** The settings say which issues are worth a snapshot, so they come first. */
async function followSettings(services: Services, repository: Surveyed): Promise<void> {
  const { github, repositories } = services;
  const { installationId, repositoryId, repositoryNodeId, settings } = repository;
  const { version } = await repositories.intake(repository);
  if (version === versionOf(settings)) return;

  const node = settings.settings
    ? await readSettingsNode(await github.installation(installationId), repositoryNodeId)
    : settings;
  await repositories.learnIntake(repository, settingsIn(node), versionOf(node));
  // With no version, the push was heard, and the runs were told then.
  if (version !== undefined) await lookAgain(services, await runningIn(services, repositoryId));
}

/** Factory's own pushes leave the heads as its receipts have them, so they cost no snapshot. */
async function followPushes(services: Services, repository: Installed): Promise<void> {
  const running = await runningIn(services, repository.repositoryId);
  if (running.length === 0) return;
  const branches = new Set(
    running.flatMap(({ place, base }) => [branchOf(place.number), ...(base ? [base.branch] : [])]),
  );
  const octokit = await services.github.installation(repository.installationId);
  const heads = await readHeads(octokit, repository.repositoryNodeId, [...branches]);
  const moved = running.filter(
    ({ place, base, branch }) =>
      heads.get(branchOf(place.number)) !== branch.head || (base && heads.get(base.branch) !== base.head),
  );
  await lookAgain(services, moved);
}

async function followIssues(services: Services, repository: Installed, since: number): Promise<void> {
  const { installationId, repositoryId, repositoryNodeId } = repository;
  const from = { installationId, repositoryId, repositoryNodeId };
  const changed = await listChangedIssues(services.github, repository, since);
  // Together, so that many sub-issues of one target ask for one snapshot.
  await Promise.all(changed.map((issue) => hint(services, { ...from, number: issue.number }, issue)));
  for (const { number, ...comment } of await listNewComments(services.github, repository, since)) {
    await hintCommand(services, { ...from, number }, comment);
  }
}

/** CI's results change no time that a list could be filtered by, so the open pull requests are asked about. */
async function followPullRequests(
  services: Services,
  installationId: number,
  repositories: Installed[],
  since: number,
): Promise<void> {
  const running = await Promise.all(repositories.map(({ repositoryId }) => runningIn(services, repositoryId)));
  const octokit = await services.github.installation(installationId);
  await lookAgain(services, await withUnheardFeedback(octokit, running.flat(), since));
}

/** A public repository that lacks the App sends no webhooks, so the open blockers there are asked about. */
async function followFarBlockers(services: Services, here: Installed, heard: Set<string>): Promise<void> {
  const running = await runningIn(services, here.repositoryId);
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
