/** Where a repository keeps its own templates and prompts. */
export const ownFolder = ".github/factory";

/** The files in `templates/` that a repository may write, each with its variables. */
export const slots = {
  "pull-request": ["issue", "tasks", "graph", "reports", "tokens"],
  "human-task": ["issue", "target", "branch"],
  "hand-off": ["issue", "target", "branch"],
  problem: ["code"],
} as const;
export type Slot = keyof typeof slots;

/** The files in `prompts/`: for every attempt, for one on an issue, and for one on a follow-up. */
export const extensions = ["all", "task", "follow-up"] as const;
type Extension = (typeof extensions)[number];

export interface OwnWords {
  templates?: Partial<Record<Slot, string>>;
  prompts?: Partial<Record<Extension, string>>;
}

/** All that a repository's template can do. With no tags or filters, it cannot loop or read a file. */
export const placeholder = /\{\{[ \t]*(\w+)[ \t]*\}\}/g;
