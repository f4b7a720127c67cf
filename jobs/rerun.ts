import type { Handler } from "../src/ledger/workers.ts";
import { runningIn } from "../src/steps/hint.ts";
import type { Services } from "../src/steps/services.ts";

/** Someone pressed Re-run on Factory's check. No snapshot shows that, so the job carries it. */
export function rerunJob(services: Services): Handler<"rerun"> {
  const { ledger, github } = services;
  return {
    kind: "rerun",
    concurrency: 5,
    async run({ repositoryId, commit, by }): Promise<void> {
      for (const { id, place, branch } of await runningIn(services, repositoryId)) {
        if (branch.head !== commit) continue;
        const octokit = await github.installation(place.installationId);
        if (!(await github.permissions.isWriter(octokit, place.repository, by, Date.now()))) return;
        await ledger.apply(id, { type: "check.rerequest", commit });
      }
    },
  };
}
