import { addressOf } from "../core/address.ts";
import { explained } from "../core/views/problems.ts";
import { marked } from "../github/markers.ts";
import type { Board } from "../ledger/board.ts";
import { faultOf } from "../ledger/chain.ts";
import { render } from "../text/render.ts";
import type { Services } from "./services.ts";

type Parts = Pick<Services, "github" | "ledger" | "queues" | "log"> & { board: Board };

export async function tendFlaws(parts: Parts): Promise<void> {
  await tellOfFlaws(parts);
  await lookAtMended(parts);
}

/**
 * Reads each flawed target again, since an upgrade or a restored store may have mended it, and tells the issue of one
 * that is still stopped. No receipt can record that comment, so it is claimed first and never tried twice.
 */
async function tellOfFlaws({ board, github, ledger, log }: Parts): Promise<void> {
  for (const [id, flaw] of await board.flaws()) {
    try {
      const row = (await ledger.read(id)) ? undefined : await board.row(id);
      if (!row || row.stage === "merged" || !(await board.claimTelling(id, flaw))) continue;
      const [owner = "", repo = ""] = row.repository.split("/");
      const values = {
        operator: row.operator,
        problem: explained(faultOf(flaw, `${row.repository}#${row.number}`).problem),
      };
      const body = marked(`unreadable:${row.updatedAt}`, render({ template: "unreadable", values }));
      const octokit = await github.installation(row.located.place.installationId);
      await octokit.rest.issues.createComment({ owner, repo, issue_number: row.number, body });
    } catch (err) {
      log.warn({ err, target: id }, "Could not tell an issue that its receipts cannot be read");
    }
  }
}

/** While it could not be read, a target's news was dropped, and the sweep stopped watching it. */
async function lookAtMended({ board, queues }: Parts): Promise<void> {
  for (const id of await board.mended()) {
    const row = await board.find(id);
    if (row) await queues.add({ kind: "reconcile", address: addressOf(row.located.place) });
    await board.forgetMended(id);
  }
}
