import { type Manifest, readManifest } from "./manifest.ts";
import type { Settings } from "./settings.ts";

/** How a repository is made ready and checked: two lists of shell commands. */
export interface Recipe {
  setup: string[];
  checks: string[];
}

/** The files at the top of a commit, by name. Only `filesRead` need their text. */
export type Root = ReadonlyMap<string, string>;

export const filesRead: readonly string[] = ["package.json", "pnpm-lock.yaml", "yarn.lock", "uv.lock"];

/** The program that starts one of the settings' services, and waits until it is ready. */
export const serviceStarter = "start-service";

/** In this order, since tests may need what is built. */
const checkScripts = ["build", "typecheck", "lint", "test"];

interface PackageManager {
  program: string;
  lockfiles: string[];
  frozen: string;
  /** For a repository with no lockfile. */
  loose: string;
}

/** npm comes last: a `package-lock.json` beside another lockfile is most often a stray. */
const managers = {
  pnpm: {
    program: "pnpm",
    lockfiles: ["pnpm-lock.yaml"],
    frozen: "install --frozen-lockfile",
    loose: "install --no-lockfile",
  },
  yarn: {
    program: "yarn",
    lockfiles: ["yarn.lock"],
    frozen: "install --frozen-lockfile",
    loose: "install --no-lockfile",
  },
  bun: {
    program: "bun",
    lockfiles: ["bun.lock", "bun.lockb"],
    frozen: "install --frozen-lockfile",
    loose: "install --no-save",
  },
  npm: {
    program: "npm",
    lockfiles: ["package-lock.json", "npm-shrinkwrap.json"],
    frozen: "ci",
    loose: "install --no-package-lock",
  },
} satisfies Record<string, PackageManager>;

/** Yarn 2 and later. The `yarn` that is installed is Yarn 1, which refuses such a project. */
const berry: PackageManager = {
  program: "corepack yarn",
  lockfiles: ["yarn.lock"],
  frozen: "install --immutable",
  loose: "install --no-immutable",
};

/** The pnpm that reads each older `lockfileVersion`. */
const olderPnpm: Record<string, string> = { "5": "7", "6": "8" };

/** Each list is the settings' own, even if empty, or else what the manifests imply. Services start first. */
export function recipeOf({ setup, checks, services = [] }: Partial<Settings>, root: Root): Recipe {
  const implied = [node, python, go, rust].flatMap((ecosystem) => ecosystem(root) ?? []);
  return {
    setup: [...startsOf(services), ...(setup ?? implied.flatMap((recipe) => recipe.setup))].filter(isCommand),
    checks: (checks ?? implied.flatMap((recipe) => recipe.checks)).filter(isCommand),
  };
}

export function startsOf(services: Settings["services"]): string[] {
  return services.map(({ name }) => `${serviceStarter} ${name}`);
}

/** The programs of the repository's package manager, each with the npm package that holds it. */
export function toolsOf(root: Root): Record<string, string> {
  const manifest = readManifest(root.get("package.json"));
  const manager = managerOf(manifest, root);
  const pinned = /^(?:pnpm|yarn|bun)@(\d+\.\d+\.\d+[\w.-]*)/.exec(manifest.packageManager)?.[1];
  if (manager === managers.npm) return {};
  if (manager === berry) return { corepack: "corepack@0.36", yarn: `@yarnpkg/cli-dist@${pinned ?? 4}` };
  if (manager !== managers.pnpm) return { [manager.program]: `${manager.program}@${pinned ?? 1}` };
  const format = /^\W?lockfileVersion: ['"]?(\d+)/m.exec(root.get("pnpm-lock.yaml") ?? "")?.[1] ?? "";
  return { pnpm: `pnpm@${pinned ?? olderPnpm[format] ?? 10}` };
}

/** A blank command would pass, and prove nothing. */
function isCommand(command: string): boolean {
  return command.trim() !== "";
}

function node(root: Root): Recipe | undefined {
  if (!root.has("package.json")) return undefined;
  const manifest = readManifest(root.get("package.json"));
  const { program, lockfiles, frozen, loose } = managerOf(manifest, root);
  const scripts = checkScripts.filter((name) => {
    const script = manifest.scripts[name] ?? "";
    return isCommand(script) && !/no tests? specified/i.test(script);
  });
  return {
    setup: [`${program} ${lockfiles.some((name) => root.has(name)) ? frozen : loose}`],
    checks: scripts.map((name) => `${program} run ${name}`),
  };
}

function managerOf({ packageManager }: Manifest, root: Root): PackageManager {
  const known: PackageManager[] = Object.values(managers);
  const manager =
    known.find(({ program }) => packageManager.startsWith(`${program}@`)) ??
    known.find(({ lockfiles }) => lockfiles.some((name) => root.has(name))) ??
    (root.has("pnpm-workspace.yaml") ? managers.pnpm : managers.npm);
  const modern = /^yarn@(?![01]\.)/.test(packageManager) || /^__metadata:/m.test(root.get("yarn.lock") ?? "");
  return manager === managers.yarn && modern ? berry : manager;
}

function python(root: Root): Recipe | undefined {
  const lock = root.get("uv.lock");
  if (lock === undefined) return undefined;
  const extra = /\{ name = "pytest",[^}]*extra == '([\w.-]+)'/.exec(lock)?.[1];
  return {
    setup: [`uv sync --locked --all-groups${extra ? ` --extra ${extra}` : ""}`],
    checks: /^name = "pytest"/m.test(lock) ? ["uv run --no-sync pytest"] : [],
  };
}

function go(root: Root): Recipe | undefined {
  return root.has("go.mod") ? { setup: ["go mod download"], checks: ["go test ./..."] } : undefined;
}

function rust(root: Root): Recipe | undefined {
  if (!root.has("Cargo.toml")) return undefined;
  const locked = root.has("Cargo.lock") ? " --locked" : "";
  return { setup: [`cargo fetch${locked}`], checks: [`cargo test --workspace${locked}`] };
}
