import { places } from "../computers/computer.ts";
import type { Service } from "../core/computer-settings.ts";
import type { Outfit } from "../core/outfit.ts";
import { serviceStarter } from "../core/recipe.ts";

const folder = `${places.home}/.factory`;

/** Bash that gives a shell the repository's variables and programs. */
export const profilePath = `${folder}/profile`;

/** Last on the PATH, so a program that the computer has comes first. */
export const programsFolder = `${folder}/programs`;

const servicesFolder = `${folder}/services`;

/** A service's processes hold its lock for as long as they live, so this is safe to repeat, also after a halt. */
const starter = `#!/bin/bash
service=${servicesFolder}/$1
seconds=$(cat "$service.seconds") || exit
cd ${places.workspace}
{ flock --nonblock 9 && { setsid bash -eo pipefail "$service.run" < /dev/null &> "$service.log" & }; } 9> "$service.lock"

fail() {
  tail --bytes=6000 "$service.log"
  tail --bytes=1000 "$service.answer"
  echo "The service $1"
  exit 1
}
until timeout --signal=KILL "$seconds" bash -eo pipefail "$service.ready" < /dev/null &> "$service.answer"; do
  flock --nonblock "$service.lock" true && fail "$1 ended before it was ready."
  (( SECONDS > seconds )) && fail "$1 was not ready after $seconds s."
  sleep 0.1
done
echo "The service $1 is ready. Its log is $service.log."
`;

/** By path. There are none for a repository that asks for nothing. */
export function outfitFiles({ env, services, tools }: Outfit): Record<string, string> {
  const files = [
    ...Object.entries(tools).map(([program, source]) => [`${programsFolder}/${program}`, fetcher(program, source)]),
    ...(services.length > 0 ? [[`${programsFolder}/${serviceStarter}`, starter]] : []),
    ...services.flatMap(filesOfService),
  ];
  if (files.length + Object.keys(env).length === 0) return {};
  return { ...Object.fromEntries(files), [profilePath]: profile(env) };
}

function profile(env: Outfit["env"]): string {
  const exports = Object.entries(env).map(([name, value]) => `export ${name}=${quoted(value)}`);
  // A script's own shell must not read this again, or `NAME=other ./script` would have no effect.
  return ["unset BASH_ENV", `export PATH=$PATH:${programsFolder}`, ...exports, ""].join("\n");
}

function filesOfService({ name, run, ready, seconds }: Service): string[][] {
  return Object.entries({ run, ready, seconds }).map(([part, text]) => [
    `${servicesFolder}/${name}.${part}`,
    `${text}\n`,
  ]);
}

/** Installs a program at its first use. Under npx it would inherit npm's variables, and scripts would take it for npm. */
function fetcher(program: string, source: string): string {
  return `#!/bin/sh
prefix=${folder}/fetched/${program}
[ -x $prefix/bin/${program} ] ||
  npm install --global --prefix $prefix --no-audit --no-fund --no-update-notifier ${quoted(source)} >&2 ||
  { echo "This computer has no ${program}, and could not fetch it. Ask the admin to install it." >&2; exit 1; }
exec $prefix/bin/${program} "$@"
`;
}

function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}
