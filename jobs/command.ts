import { targetId } from "../src/core/address.ts";
import { readComment } from "../src/github/comment.ts";
import type { Handler } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";

/** Reads one comment and puts its command to the target. It has its own queue, so it waits behind nothing. */
export function commandJob({ github, ledger, repositories }: Services): Handler<"command"> {
  return {
    kind: "command",
    concurrency: 20,
    async run({ address, commentNodeId }): Promise<void> {
      const [input, watchingSince] = await Promise.all([
        readComment(github, address, commentNodeId),
        repositories.watchingSince(address),
      ]);
      if (!input || input.seen.at < watchingSince) return;
      if (!input.seen.byWriter && !(await github.budget.mayAnswerOutsider(address, input.seen.id))) return;
      await ledger.apply(targetId(input.place), input);
    },
  };
}
