import type { Probot } from "probot";
import { hint, hintCommand } from "../steps/hint.ts";
import type { Books } from "../steps/services.ts";
import { addressOf, Payload } from "./news.ts";

/** A webhook shows that the App was installed when its event happened, which cannot have been longer ago than this. */
const longestDelayMs = 10 * 60_000;

/** A webhook is only a hint to look again, so order and repeats do not matter. */
export function handleWebhooks(probot: Probot, books: Books, botLogin: string): void {
  probot.on(["issues", "issue_comment", "pull_request", "push"], async (context) => {
    const payload = Payload.parse(context.payload);
    const { action, sender, issue, comment } = payload;
    const address = addressOf(payload);
    if (!address || sender?.login === botLogin) return;
    await books.repositories.witness(address, Math.max(issue?.updated_at ?? Date.now(), Date.now() - longestDelayMs));

    if (comment && action === "created") {
      await hintCommand(books, address, {
        nodeId: comment.node_id,
        body: comment.body,
        byBot: comment.user?.type === "Bot",
      });
    }
    if (issue?.pull_request) return;
    await hint(books, { address, labels: issue?.state === "open" ? issue.labels.map(({ name }) => name) : [] });
  });

  probot.on(["installation", "installation_repositories"], () => books.queues.add({ kind: "discovery" }));
}
