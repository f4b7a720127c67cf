import ignore from "ignore";
import { ownFolder } from "../core/own-words.ts";
import { settingsPath } from "../core/settings.ts";
import type { Change } from "./changes.ts";

export const workflowsFolder = ".github/workflows";

const symlinkMode = "120000";

/** What runs with the repository's secrets, says who must review, or tells Factory what to do. */
const always = [
  `/${workflowsFolder}`,
  "/.github/actions",
  "action.yml",
  "action.yaml",
  "/CODEOWNERS",
  "/.github/CODEOWNERS",
  "/docs/CODEOWNERS",
  `/${settingsPath}`,
  `/${ownFolder}`,
];

/** The lists are matched apart, so that a repository's `!` cannot lift what is always protected. */
export function protectedAmong(changes: readonly Change[], patterns: readonly string[]): Change[] {
  const matchers = [always, patterns].map(matcherOf);
  return changes.filter((change) => matchers.some((matches) => matches(change)));
}

function matcherOf(patterns: readonly string[]): (change: Change) => boolean {
  // Without the second option, a file named `...` is an error.
  const list = ignore({ ignoreCase: true, allowRelativePaths: true }).add(patterns);
  return ({ path, mode, oldMode }) => {
    if (list.ignores(path)) return true;
    if (mode !== symlinkMode && oldMode !== symlinkMode) return false;
    // A link can stand in for a protected folder, or for one above it.
    const folder = `${path.toLowerCase()}/`;
    return list.ignores(folder) || patterns.some((one) => one.toLowerCase().replace(/^\//, "").startsWith(folder));
  };
}
