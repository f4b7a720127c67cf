import { readManifest } from "./manifest.ts";
import type { Proof } from "./proof.ts";

/** One path that a change touches. A side on which it does not exist has no blob. */
export interface Edit {
  path: string;
  before: string | undefined;
  after: string | undefined;
}

const tests = [
  /(^|\/)(tests?|specs?|__tests__|e2e)\//i,
  /(^|[/._-])(test|spec)s?\.\w+$/i,
  /(^|\/)test[_-][^/]+$/i,
  /[a-z\d]Tests?\.\w+$/,
];

/** Files that are all about how commands run. */
const runners = [
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.pnpmfile\.[cm]js|pnpm-workspace\.yaml|bunfig\.toml|turbo\.json|nx\.json)$/,
  /(^|\/)(vite|vitest|jest|playwright|cypress|ava|karma|eslint)(\.[\w-]+)?\.(config|conf|workspace|setup)\.[\w.]+$/,
  /(^|\/)(\.(mocharc|eslintrc|nycrc|c8rc|taprc)[\w.]*|\.eslintignore|biome\.jsonc?|tsconfig[\w.-]*\.json)$/,
  /(^|\/)((GNU)?makefile|\.?justfile|Taskfile\.ya?ml|Rakefile|\.rspec|[^/]+\.mk)$/i,
  /(^|\/)(conftest\.py|sitecustomize\.py|noxfile\.py|\.?(pytest|tox|mypy|ruff|uv)\.(ini|toml)|setup\.cfg|\.coveragerc)$/,
  /(^|\/)(go\.work|\.cargo\/config(\.toml)?|rust-toolchain(\.toml)?|nextest\.toml)$/,
  /^(\.yarn\/(releases|plugins)|node_modules\/\.bin|\.github\/workflows)\//,
  /^\.github\/factory\.yml$/,
];

const runnerKeys = ["scripts", "config", "workspaces", "packageManager", "jest", "mocha", "ava", "tap", "c8", "nyc"];

/** For files that hold more than that, such as dependencies: the part that is about how commands run. */
const runnerParts = new Map<string, (text: string) => unknown>([
  ["package.json", (text) => Object.entries(readManifest(text)).filter(isRunnerKey).toSorted()],
  ["pyproject.toml", (text) => linesOfToml(text, /^tool\.(pytest|coverage|ruff|mypy|tox|uv\.(?!sources))/)],
  [
    "Cargo.toml",
    (text) => linesOfToml(text, /^test\.|^workspace\.(default-|exclude|members)|\.(auto|doc)?tests? *=|\.harness/),
  ],
]);

/** The program that a command starts, or the script that it gives to an interpreter. */
const programs =
  /(?:^|[\n;&|(])\s*(?:\w+=\S*\s+)*(?:(?:(?:ba|z)?sh|node|tsx|python3?|ruby|source|\.)\s+(?:-[eux]+\s+)*)?["']?(?:\.\/)?([\w./-]+)/g;

/** Whether `tamperingOf` reads this file's text. */
export function isReadInPart(path: string): boolean {
  return runnerParts.has(nameOf(path));
}

/** What a change does to the checks themselves. `commands` are those that run them, and `texts` is by blob. */
export function tamperingOf(
  edits: readonly Edit[],
  commands: readonly string[],
  texts: ReadonlyMap<string, string>,
): Proof["tampering"] {
  const started = new Set(commands.flatMap((command) => Array.from(command.matchAll(programs), ([, path]) => path)));
  const moved = new Set(edits.filter(({ path, before }) => !before && isTest(path)).map(({ after }) => after));

  function changesRunner({ path, before = "", after = "" }: Edit): boolean {
    const partOf = runnerParts.get(nameOf(path));
    if (!partOf) return started.has(path) || runners.some((pattern) => pattern.test(path));
    return JSON.stringify(partOf(texts.get(before) ?? "")) !== JSON.stringify(partOf(texts.get(after) ?? ""));
  }

  const deleted = edits.filter(({ path, before, after }) => !after && isTest(path) && !moved.has(before));
  return {
    deletedTests: deleted.map(({ path }) => path),
    changedRunners: edits.filter(changesRunner).map(({ path }) => path),
  };
}

function isTest(path: string): boolean {
  return tests.some((pattern) => pattern.test(path));
}

function isRunnerKey([key]: [string, unknown]): boolean {
  return runnerKeys.includes(key);
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** The lines that match once each is written after the name of its table, as `table.key = value`. */
function linesOfToml(text: string, wanted: RegExp): string[] {
  let table = "";
  return text.split("\n").flatMap((raw) => {
    const line = raw.trim();
    const header = /^\[\[?([^[\]=,]+)\]\]?\s*(#.*)?$/.exec(line)?.[1];
    if (header) table = `${header.trim()}.`;
    return !header && /^[^#]/.test(line) && wanted.test(table + line) ? [table + line] : [];
  });
}
