import type { Trial } from "./proof.ts";
import { type Recipe, serviceStarter } from "./recipe.ts";

// A warm start holds a checkout and installed dependencies, and never anything that was made from the sources.
// So whatever commit a computer is moved to, nothing in it is stale.

export const warmLimits = {
  perRepository: 3,
  inAll: 20,
  /** An image's tag moves, and a host's programs are upgraded. */
  ageMs: 7 * 24 * 3600_000,
  /** A smaller tree is checked out sooner than a warm start is mounted. */
  filesWorthKeeping: 1000,
} as const;

/** Commands that install what a lockfile says, and fail rather than change it. */
const installers = [
  /^npm (ci|clean-install)( |$)/,
  /^(corepack )?(pnpm|yarn|bun) (install|i) (.* )?--(frozen-lockfile|immutable)( |$)/,
  /^uv sync (.* )?--(locked|frozen)( |$)/,
  /^go mod download( |$)/,
  /^cargo fetch (.* )?--locked( |$)/,
];

/** What decides the result of those commands, in any folder. */
const inputNames = [
  /package\.(json5?|yaml)|package-lock\.json|npm-shrinkwrap\.json|\.npmrc|binding\.gyp/,
  /pnpm-(lock|workspace)\.yaml|\.pnpmfile\.\w+|yarn\.lock|\.yarnrc(\.yml)?|\.pnp\.[\w.]+|bun\.lockb?|bunfig\.toml/,
  /pyproject\.toml|uv\.(lock|toml)|\.python-version/,
  /go\.(mod|sum|work|work\.sum)|Cargo\.(toml|lock)|rust-toolchain(\.toml)?/,
  /\.git(attributes|ignore|modules)|[^/]*\.(tgz|patch|prisma)/,
  /(node_modules|\.yarn|\.cargo|\.venv)(\/.*)?/,
];
const input = new RegExp(`(^|/)(${inputNames.map(({ source }) => source).join("|")})$`, "s");

/** The commands with which setup begins, services aside, for as long as they only install dependencies. */
export function installsOf({ setup }: Recipe): string[] {
  const first = setup.findIndex((command) => !command.startsWith(`${serviceStarter} `));
  const commands = first === -1 ? [] : setup.slice(first);
  const other = commands.findIndex((command) => !isInstall(command));
  return other === -1 ? commands : commands.slice(0, other);
}

/** Plain words only, since the shell could make anything of the rest. */
function isInstall(command: string): boolean {
  const words = command.trim().replace(/^cd [\w./-]+ && /, "");
  return /^[\w @=:,./-]+$/.test(words) && installers.some((installer) => installer.test(words));
}

/** Whether a warm start is good only for trees that have this very file. Git's attributes shape every checkout. */
export function isInput(path: string, installs: readonly string[]): boolean {
  return installs.length > 0 ? input.test(path) : /(^|\/)\.gitattributes$/.test(path);
}

/** For a patch with no renames, where each file's heading ends with its path. */
export function changesInputs(patch: string, installs: readonly string[]): boolean {
  return [...patch.matchAll(/^diff --git (.*?)"?$/gm)].some(([, paths = ""]) => isInput(paths, installs));
}

/**
 * Whether what the installs left is right for any tree with the same inputs, given the tracked files that they read.
 * They surely read a lockfile, so with none the file system keeps no account. uv builds the project itself.
 */
export function standsAlone(installs: readonly string[], read: readonly string[]): boolean {
  if (installs.some((command) => command.includes("uv sync"))) return false;
  return read.length > 0 && read.every((path) => isInput(path, installs));
}

/** Whether a failure may be the warm start's doing. An overlay cannot rename a folder that it began with. */
export function needsColdTry({ results }: Trial): boolean {
  const failed = results.filter(({ status }) => status === "failed");
  return failed.some(({ role, tail, timedOut }) => !timedOut && (role === "setup" || /EXDEV|cross-device/i.test(tail)));
}

export function warmKey(repositoryId: number, digest: string): string {
  return `${repositoryId}-${digest.slice(0, 32)}`;
}

/** The keys to drop: the old, then past each bound, the oldest. */
export function surplusWarmStarts(all: readonly { key: string; keptAt: number }[], now: number): string[] {
  const staying: string[] = [];
  for (const { key, keptAt } of all.toSorted((a, b) => b.keptAt - a.keptAt)) {
    const rivals = staying.filter((other) => other.split("-")[0] === key.split("-")[0]);
    const room = rivals.length < warmLimits.perRepository && staying.length < warmLimits.inAll;
    if (room && now - keptAt < warmLimits.ageMs) staying.push(key);
  }
  return all.map(({ key }) => key).filter((key) => !staying.includes(key));
}
