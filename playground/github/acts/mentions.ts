import type { Act } from "../hub.ts";
import type { Issue } from "../state/records.ts";

const unseen = /```.*?```|`[^`\n]*`|<!--.*?-->/gs;
const mention = /(?:([\w.-]+\/[\w.-]+)(?:#|\/issues\/)|(?<!\w)#)(\d+)\b/g;

/** Leaves a cross-reference on each issue that the body names. It sends no webhook, and no later edit removes it. */
export function noteMentions({ hub, actor }: Act, source: Issue): void {
  for (const [, elsewhere, number] of source.body.replaceAll(unseen, "").matchAll(mention)) {
    const home = elsewhere ? hub.store.repository(elsewhere) : source.repository;
    const issue = home?.issues[Number(number) - 1];
    if (!issue || issue === source || issue.mentions.some((one) => one.source === source)) continue;
    issue.mentions.push({ id: hub.store.nextId(), source, actor, createdAt: hub.clock.timestamp() });
  }
}
