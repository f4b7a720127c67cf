import { cut } from "../../text/quote.ts";
import { redactValues, type Secrets } from "../../text/secrets.ts";

const most = { bytesRead: 300_000, files: 50, lines: 1500, characters: 100_000, lineLength: 500 };

/** No secret is longer. */
const secretLength = 2 ** 14;

type Kind = "added" | "removed" | "hunk" | "same";
const kinds: Record<string, Kind> = { "+": "added", "-": "removed", "@": "hunk" };

interface FileDiff {
  path: string;
  binary: boolean;
  /** Neighbouring lines of one kind. */
  runs: { kind: Kind; text: string }[];
}

export interface Diff {
  files: FileDiff[];
  /** Whether there is more than this. */
  partial: boolean;
}

/** The beginning of a git patch. A candidate is stored as it was made, so its secrets are hidden here. */
export function readDiff(patch: Uint8Array, secrets: Secrets): Diff {
  const parts = new TextDecoder()
    .decode(patch.subarray(0, most.bytesRead))
    .replaceAll("\0", "")
    .split(/(?:^|\n)diff --git /)
    .slice(1);
  const diff: Diff = { files: [], partial: patch.length > most.bytesRead };
  const left = { lines: most.lines, characters: most.characters };

  for (const [index, part] of parts.entries()) {
    if (diff.files.length === most.files) return { ...diff, partial: true };
    const path = secrets.redact(pathOf(part));
    const file: FileDiff = { path, binary: part.includes("\nGIT binary patch\n"), runs: [] };
    diff.files.push(file);
    const hunks = hunksOf(part, path, secrets);
    // Where the reading stopped there may be half of a secret, which is not known for one.
    const shown = diff.partial && index === parts.length - 1 ? hunks.slice(0, -secretLength) : hunks;
    for (const line of shown ? shown.split(/\r?\n/) : []) {
      const text = `${cut(line, most.lineLength)}\n`;
      left.characters -= text.length;
      if (--left.lines < 0 || left.characters < 0) return { ...diff, partial: true };
      const kind = kinds[line.charAt(0)] ?? "same";
      const last = file.runs.at(-1);
      if (last?.kind === kind) last.text += text;
      else file.runs.push({ kind, text });
    }
  }
  return diff;
}

/** A part begins with `a/path b/path`. Git quotes both if the path has unusual characters. */
function pathOf(part: string): string {
  const [header = ""] = part.split("\n", 1);
  const path = /^"?a\/(.*?)"? "?b\/\1"?$/.exec(header)?.[1] ?? header;
  return path.replaceAll(/(\\[0-7]{3})+/g, (escapes) => {
    const digits = escapes.split("\\").slice(1);
    return Buffer.from(digits.map((octal) => Number.parseInt(octal, 8))).toString();
  });
}

function hunksOf(part: string, path: string, secrets: Secrets): string {
  const start = part.indexOf("\n@@ ");
  if (start < 0) return "";
  const hunks = part
    .slice(start + 1)
    .replace(/\n$/, "")
    // After a hunk's numbers, git quotes the start of some earlier line, which may be half of a secret.
    .replaceAll(/(?<=^|\n)(@@ [-+\d, ]+ @@)[^\n]*/g, "$1");
  // A secret of several lines is known only in the file as it was, or as it is.
  const found = ["-", "+"].flatMap((sign) => secrets.find(sideOf(hunks, sign), path));
  const values = found.map(({ value }) => value);
  return redactValues(hunks, values);
}

function sideOf(hunks: string, sign: string): string {
  const lines = hunks.split("\n").filter((line) => line.startsWith(sign) || line.startsWith(" "));
  return lines.map((line) => line.slice(1)).join("\n");
}
