import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Act } from "../hub.ts";
import type { Account } from "../state/records.ts";
import { Refusal } from "../state/refusal.ts";
import { BareRepository } from "./bare-repository.ts";
import { ruleFile, signedFile } from "./signatures.ts";

export type Files = Record<string, string | Buffer>;

const preReceive = `#!/bin/sh
while read -r _old new ref; do
  case $new in *[!0]*) ;; *) continue ;; esac
  if [ -f ${ruleFile} ] && echo "$ref" | grep -qxf ${ruleFile} &&
    git rev-list "$new" --not --all | grep -qvxFf ${signedFile}; then
    echo "error: GH013: Repository rule violations found for $ref." >&2
    echo "- Commits must have verified signatures." >&2
    exit 1
  fi
  [ "$MAY_CHANGE_WORKFLOWS" = true ] && continue
  file=$(git rev-list "$new" --not --all |
    git diff-tree --stdin -r -c --root --no-commit-id --name-only -- .github/workflows | head -n 1)
  [ -z "$file" ] && continue
  echo "refusing to allow a GitHub App to create or update workflow \\\`$file\\\` without \\\`workflows\\\` permission" >&2
  exit 1
done
`;

const config = `[receive]
  hideRefs = refs/pull
  autogc = false
[uploadpack]
  allowFilter = true
  allowAnySHA1InWant = true
`;

export async function createBareRepository(path: string, defaultBranch: string): Promise<BareRepository> {
  const git = new BareRepository(path);
  await mkdir(join(path, "hooks"), { recursive: true });
  await writeFile(join(path, "hooks", "pre-receive"), preReceive, { mode: 0o755, flag: "wx" });
  await writeFile(join(path, "config"), config);
  await git.run(["init", "--bare", "--template=", `--initial-branch=${defaultBranch}`]);
  return git;
}

export function emailOf(account: Account): string {
  return `${account.id}+${account.login}@users.noreply.github.com`;
}

export async function commitFiles(
  { hub, actor }: Act,
  git: BareRepository,
  { branch, message, files }: { branch: string; message: string; files: Files },
): Promise<string> {
  const parent = git.branch(branch);
  const script = [
    `commit refs/heads/${branch}\nmark :1\n`,
    `committer ${actor.name} <${emailOf(actor)}> ${Math.floor(hub.clock.now() / 1000)} +0000\n`,
    ...data(message),
    parent ? `from ${parent}\n` : "",
    ...Object.entries(files).flatMap(([path, content]) => [`M 100644 inline ${quoted(path)}\n`, ...data(content)]),
    "\nget-mark :1\n",
  ];
  return git.text(["fast-import", "--quiet"], { input: Buffer.concat(script.map((part) => Buffer.from(part))) });
}

function data(content: string | Buffer): (string | Buffer)[] {
  return [`data ${Buffer.byteLength(content)}\n`, content, "\n"];
}

export function quoted(path: string): string {
  const malformed = path.split("/").some((name) => /^(|\.|\.\.|\.git)$|\p{Cc}/iu.test(name));
  if (malformed) throw new Refusal(422, "path contains a malformed path component");
  return JSON.stringify(path);
}

/** The tree that merging the two commits gives, unless they conflict. */
export async function mergedTree(git: BareRepository, base: string, head: string): Promise<string | undefined> {
  const { failed, stdout } = await git.run(["merge-tree", "--write-tree", base, head], { reject: false });
  return failed ? undefined : Buffer.from(stdout).toString().trim();
}

export function commitTree(
  { hub, actor }: Act,
  git: BareRepository,
  { tree, parents, message }: { tree: string; parents: string[]; message: string },
): Promise<string> {
  const identity = ["-c", `user.name=${actor.name}`, "-c", `user.email=${emailOf(actor)}`];
  const env = { GIT_AUTHOR_DATE: hub.clock.timestamp(), GIT_COMMITTER_DATE: hub.clock.timestamp() };
  const args = [...identity, "commit-tree", tree, ...parents.flatMap((parent) => ["-p", parent])];
  return git.text(args, { input: message, env });
}
