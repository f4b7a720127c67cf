import type { Probot } from "probot";
import { hint } from "../steps/hint.ts";
import type { Books } from "../steps/services.ts";
import { hintOf, Payload } from "./news.ts";

/** A webhook shows that the App was installed when its event happened, which cannot have been longer ago than this. */
const longestDelayMs = 10 * 60_000;

/** A webhook is only a hint to look again, so order and repeats do not matter. */
export function handleWebhooks(probot: Probot, books: Books, botLogin: string): void {
  probot.on(["issues", "issue_comment", "pull_request", "push"], async (context) => {
    const payload = Payload.parse(context.payload);
    const news = hintOf(payload);
    if (!news || payload.sender?.login === botLogin) return;
    await books.repositories.witness(
      news.address,
      Math.max(payload.issue?.updated_at ?? Date.now(), Date.now() - longestDelayMs),
    );
    await hint(books, news);
  });

  probot.on(["installation", "installation_repositories"], () => books.queues.add({ kind: "discovery" }));
}
