import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, readlinkSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { Fault } from "../../core/problem.ts";
import { inside } from "./layout.ts";

/** What every computer sees of the host, all of it read-only. */
export interface SystemView {
  /** Where bwrap is. */
  bwrap: string;
  /** Arguments for it. */
  mounts: string[];
  path: string;
}

const systemFolders = ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64"];
const systemPath = ["/usr/local/sbin", "/usr/local/bin", "/usr/sbin", "/usr/bin", "/sbin", "/bin"];
/** Where Go's installer puts it. */
const toolPath = ["/usr/local/go/bin"];

/** What programs need from /etc in order to run. None of it holds a credential. */
const etcEntries = [
  "alternatives",
  "ca-certificates/extracted",
  "crypto-policies",
  "fonts",
  "ld.so.cache",
  "localtime",
  "os-release",
  "pki/ca-trust",
  "pki/tls/cert.pem",
  "pki/tls/certs",
  "protocols",
  "services",
  "ssl/cert.pem",
  "ssl/certs",
  "ssl/openssl.cnf",
];

export function systemView(programs: readonly string[], hidden: readonly string[]): SystemView {
  if (process.platform !== "linux") throw new Fault("computer_needs_linux");
  const missing = programs.find((folder) => !existsSync(folder));
  if (missing) throw new Fault("computer_program_missing", `There is no folder ${missing}.`);

  const placed = programs.map((source, index) => ({ source, target: `${inside.programs}/${index}` }));
  return {
    bwrap: findBubblewrap(),
    mounts: [
      ...systemFolders.filter((folder) => existsSync(folder)).flatMap(mirror),
      ...etcEntries.flatMap((entry) => ["--ro-bind-try", `/etc/${entry}`, `/etc/${entry}`]),
      ...cover(hidden),
      ...nodeMounts(),
      ...placed.flatMap(({ source, target }) => ["--ro-bind", source, target]),
    ],
    path: [...placed.map(({ target }) => target), `${inside.node}/bin`, ...systemPath, ...toolPath].join(":"),
  };
}

/** Looks on the host's PATH, because spawning by name would look on the computer's. */
function findBubblewrap(): string {
  try {
    return execFileSync("/bin/sh", ["-c", "command -v bwrap"], { encoding: "utf8" }).trim();
  } catch (cause) {
    throw new Fault("bubblewrap_missing", undefined, { cause });
  }
}

function mirror(folder: string): string[] {
  return lstatSync(folder).isSymbolicLink()
    ? ["--symlink", readlinkSync(folder), folder]
    : ["--ro-bind", folder, folder];
}

/** Lays an empty folder over each private one that a system folder would show. */
function cover(hidden: readonly string[]): string[] {
  const real = new Set(hidden.filter((folder) => existsSync(folder)).map((folder) => realpathSync(folder)));
  const shown = [...real].filter((folder) => isUnder(folder, systemFolders));
  const outermost = shown.filter((folder) => !isUnder(folder, shown));
  return outermost.flatMap((folder) => ["--tmpfs", folder, "--remount-ro", folder]);
}

function isUnder(path: string, folders: readonly string[]): boolean {
  return folders.some((folder) => path.startsWith(`${folder}/`));
}

/** Node and its npm, one by one, as the folder around them may be somebody's home. */
function nodeMounts(): string[] {
  const node = ["--ro-bind", process.execPath, `${inside.node}/bin/node`];
  const npm = join(dirname(process.execPath), "../lib/node_modules/npm");
  if (!existsSync(npm)) return node;
  return [
    ...node,
    ...["--ro-bind", npm, `${inside.node}/lib/node_modules/npm`],
    ...["--symlink", "../lib/node_modules/npm/bin/npm-cli.js", `${inside.node}/bin/npm`],
    ...["--symlink", "../lib/node_modules/npm/bin/npx-cli.js", `${inside.node}/bin/npx`],
  ];
}
