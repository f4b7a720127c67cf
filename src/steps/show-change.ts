import type { CommitReader, Touched } from "../git/commit-reader.ts";
import { cut } from "../text/quote.ts";
import { redactValues, type Secrets } from "../text/secrets.ts";
import { earlierSecrets, secretsIn } from "./scan-change.ts";

/** Far more than is shown, so that no secret is cut in two before it is hidden. */
const bytesRead = 200_000;

/** Characters that would make a line read as other than it is. */
const unseen = /(?![\n\t])(?!\r\n)[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** The diff of these files in their order, with no secret in it, as far as there is room. */
export async function showChange(
  reader: CommitReader,
  secrets: Secrets,
  files: readonly Touched[],
  room: number,
): Promise<{ diff: string; whole: number }> {
  let diff = "";
  for (const [whole, file] of files.entries()) {
    diff += await diffOf(reader, secrets, file);
    if (diff.length > room) return { diff: cut(diff, room), whole };
  }
  return { diff: diff.trimEnd(), whole: files.length };
}

export function visible(text: string): string {
  return text.replaceAll(unseen, (character) => `<U+${character.codePointAt(0)?.toString(16).toUpperCase()}>`);
}

async function diffOf(reader: CommitReader, secrets: Secrets, file: Touched): Promise<string> {
  const { path } = file;
  const content = file.content && (await reader.behind(file.content));
  const [diff, before, after] = await Promise.all([
    reader.diff(path, bytesRead),
    earlierSecrets(reader, secrets, [file]),
    content ? secretsIn(secrets, content, path) : new Map(),
  ]);
  // After a hunk's numbers, git quotes the start of some earlier line, which may be half of a secret.
  const plain = diff.replaceAll(/(?<=^|\n)(@@ [-+\d, ]+ @@)[^\n]*/g, "$1").replaceAll("\0", "");
  const text = plain || `The diff of ${JSON.stringify(path)} cannot be shown.\n`;
  const behind = content && content !== file.content ? showLarge(content) : "";
  return visible(secrets.redact(redactValues(text + behind, [...before.keys(), ...after.keys()])));
}

/** A pointer's diff says nothing of what would be approved. */
function showLarge(content: Buffer): string {
  const start = content.subarray(0, bytesRead);
  if (start.includes(0)) return "Its content in Git LFS is binary.\n";
  return `Its content in Git LFS:\n+${start.toString().trimEnd().replaceAll("\n", "\n+")}\n`;
}
