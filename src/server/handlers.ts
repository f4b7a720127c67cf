import type { Probot } from "probot";
import { hint } from "../steps/hint.ts";
import type { Books } from "../steps/services.ts";
import { hintOf, Payload } from "./news.ts";

/** A webhook is only a hint to look again, so order and repeats do not matter. */
export function handleWebhooks(probot: Probot, books: Books, botLogin: string): void {
  probot.on(["issues", "issue_comment", "pull_request", "push"], async (context) => {
    const payload = Payload.parse(context.payload);
    const news = hintOf(payload);
    if (!news || payload.sender?.login === botLogin) return;
    await books.repositories.witness(news.address, payload.issue?.updated_at ?? Date.now());
    await hint(books, news);
  });

  probot.on(["installation", "installation_repositories"], () => books.queues.add({ kind: "discovery" }));
}
