import {
  ensureLabels,
  type Installed,
  listChangedIssues,
  listInstallations,
  listNewComments,
  listRepositories,
  withChanges,
} from "../src/github/installations.ts";
import type { Handler } from "../src/ledger/workers.ts";
import { hint, hintCommand } from "../src/steps/hint.ts";
import type { Services } from "../src/steps/services.ts";
import { reclaimSlots } from "../src/steps/slot.ts";

export const sweepEveryMs = 60_000;

/** Sweeps overlap by this much, since GitHub's clock is not ours and its lists can lag. */
const overlapMs = 15_000;

/** The sweep: finds new repositories, the webhooks that never came, and the jobs that were never enqueued. */
export function discoveryJob(services: Services): Handler<"discovery"> {
  const { github, ledger, repositories, log } = services;

  async function sweep(installationId: number): Promise<Installed[]> {
    const [began, since] = [Date.now(), await repositories.sweptUntil(installationId)];
    const installed = await listRepositories(github, installationId);
    const open = installed.filter(({ archived }) => !archived);
    for (const repository of open) await repositories.witness(repository, began);

    for (const repository of await withChanges(github, open, since)) {
      const { repositoryId, repositoryNodeId } = repository;
      for (const { number, labels } of await listChangedIssues(github, repository, since)) {
        await hint(services, { address: { installationId, repositoryId, repositoryNodeId, number }, labels });
      }
      for (const { number, ...comment } of await listNewComments(github, repository, since)) {
        await hintCommand(services, { installationId, repositoryId, repositoryNodeId, number }, comment);
      }
    }
    await repositories.markSwept(installationId, began - overlapMs);
    await each(open, label);
    return installed;
  }

  async function label(repository: Installed): Promise<void> {
    if (await repositories.hasLabels(repository)) return;
    if (!(await github.budget.hasSpareWrites(repository.installationId))) return;
    await ensureLabels(github, repository);
    await repositories.markLabelled(repository);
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
      await each(await ledger.busy(), (target) => ledger.apply(target, { type: "tick" }));
      const installations = await listInstallations(github);
      const swept = await each(installations, sweep);
      if (swept.length === installations.length) await repositories.keepOnly(swept.flat(), began);
    },
  };
}
