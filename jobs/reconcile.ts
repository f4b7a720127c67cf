import { targetId } from "../src/core/address.ts";
import { askerOf, operatorOf } from "../src/core/rules/trigger.ts";
import { readSnapshot } from "../src/github/snapshot.ts";
import type { Handler } from "../src/ledger/workers.ts";
import { readBranch } from "../src/steps/repository.ts";
import type { Services } from "../src/steps/services.ts";

/** Looks at an issue as it is now, and lets the rules say what follows. */
export function reconcileJob(services: Services): Handler<"reconcile"> {
  const { ledger, github, repositories, queues, watches } = services;
  return {
    kind: "reconcile",
    concurrency: 20,
    async run(job): Promise<void> {
      const id = targetId(job.address);
      const readAt = Date.now();
      const [known, { intake }] = await Promise.all([ledger.read(id), repositories.intake(job.address)]);
      const [snapshot, watchingSince, disabled] = await Promise.all([
        readSnapshot(github, job.address, known, intake),
        repositories.watchingSince(job.address),
        repositories.isDisabled(job.address.repositoryId),
      ]);

      if (!snapshot && !known) throw new Error("GitHub does not show the issue yet");
      if (!snapshot) {
        // The repository was transferred, and this job was its former installation's.
        if (known?.place.installationId !== job.address.installationId) return;
        await ledger.apply(id, { type: "issue.lose" });
        return void (await watches.renew(id, [], readAt));
      }
      await repositories.learnIntake(job.address, snapshot.settings, snapshot.settingsVersion);

      // A stop must not wait for git.
      const { place, base, head } = snapshot;
      const moved =
        base &&
        (head !== known?.branch.head || (head && base.head !== known?.base?.head)) &&
        operatorOf(snapshot, known && askerOf(known));
      const branch = moved ? (await readBranch(services, place, base.branch)).branch : undefined;

      const seen = { snapshot: { ...snapshot, disabled }, branch, since: known?.version ?? 0, watchingSince };
      const applied = await ledger.apply(id, { type: "snapshot", ...seen });
      if (applied.refusal === "stale") await queues.add(job);
      if (applied.refusal === "behind") throw new Error("GitHub's answer trails what it showed before");
      if (applied.refusal) return;

      const running = applied.target.run.status === "running";
      const subjects = running ? [`${place.repositoryId}`, ...snapshot.sources.map(targetId)] : [];
      if ((await watches.renew(id, subjects, readAt)).missed) await queues.add(job);
    },
  };
}
