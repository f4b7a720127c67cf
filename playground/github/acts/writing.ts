import type { Act } from "../hub.ts";
import type { Writing } from "../state/records.ts";

export function write({ hub, actor }: Act, body: string): Writing {
  const now = hub.clock.timestamp();
  return {
    id: hub.store.nextId(),
    body,
    author: actor,
    editor: null,
    createdAt: now,
    updatedAt: now,
    lastEditedAt: null,
    edits: [],
  };
}

/** Returns the webhook's `changes`, or nothing when the text stays the same. */
export function rewrite({ hub, actor }: Act, writing: Writing, body = writing.body): object | undefined {
  const from = writing.body;
  if (body === from) return undefined;
  writing.body = body;
  writing.editor = actor;
  writing.updatedAt = hub.clock.timestamp();
  writing.lastEditedAt = writing.updatedAt;
  writing.edits.unshift({ at: writing.updatedAt, by: actor });
  return { body: { from } };
}
