import { randomBytes } from "node:crypto";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import type { BareRepository } from "./bare-repository.ts";

/** For the pre-receive hook: the refs that take only signed commits, and the commits whose signatures hold. */
export const ruleFile = "signed-refs";
export const signedFile = "signed-commits";

/** Adds a ruleset that demands signed commits on the branches that match, such as `factory/*`. */
export async function requireSignatures(git: BareRepository, branches: string): Promise<void> {
  await appendFile(join(git.path, signedFile), "");
  await appendFile(join(git.path, ruleFile), `refs/heads/${branches.replaceAll("*", "[^/]*")}\n`);
}

/** Writes a commit with GitHub's signature. No key is behind it: it holds because it is on the list. */
export async function writeSigned(git: BareRepository, headers: string[], message: string): Promise<string> {
  const armour = [
    "-----BEGIN PGP SIGNATURE-----",
    "",
    randomBytes(48).toString("base64"),
    "-----END PGP SIGNATURE-----",
  ];
  const sha = await writeCommit(git, [...headers, `gpgsig ${armour.join("\n ")}`], message);
  await appendFile(join(git.path, signedFile), `${sha}\n`);
  return sha;
}

export function writeCommit(git: BareRepository, headers: string[], message: string): Promise<string> {
  return git.text(["hash-object", "-t", "commit", "-w", "--stdin"], { input: `${headers.join("\n")}\n\n${message}` });
}
