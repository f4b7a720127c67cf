import type { BareRepository } from "./bare-repository.ts";

interface ChangedFile {
  filename: string;
  previous_filename?: string;
  sha: string;
  status: "added" | "removed" | "modified" | "renamed";
  additions: number;
  deletions: number;
  changes: number;
  patch?: string;
}

export const emptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";

const statuses: Record<string, ChangedFile["status"]> = { A: "added", D: "removed", R: "renamed" };
const rawRow = /:\d+ \d+ \w+ (?<sha>\w+) (?:R\d+\0(?<from>[^\0]+)|(?<letter>\w))\0(?<path>[^\0]+)\0/g;

/** The range is two commits, or `base...head`. */
export async function diff(git: BareRepository, ...range: string[]): Promise<string> {
  return (await git.recall("diff", ...range)).toString();
}

export async function changedFiles(git: BareRepository, ...range: string[]): Promise<ChangedFile[]> {
  const [rows, text] = await Promise.all([diff(git, "--raw", "-z", "--no-abbrev", ...range), diff(git, ...range)]);
  // A file that changes its type has two sections under the same heading.
  const sections = new Map(text.split(/^(?=diff --git )/m).map((section) => [section.split("\n", 1)[0], section]));
  const patches = [...sections.values()].map((section) => /^@@.*/ms.exec(section)?.[0].replace(/\n$/, ""));

  return [...rows.matchAll(rawRow)].map(({ groups: { sha = "", from, letter = "R", path = "" } = {} }, index) => {
    const patch = patches[index];
    const additions = patch?.match(/^\+/gm)?.length ?? 0;
    const deletions = patch?.match(/^-/gm)?.length ?? 0;
    const counts = { additions, deletions, changes: additions + deletions };
    return { filename: path, previous_filename: from, sha, status: statuses[letter] ?? "modified", ...counts, patch };
  });
}
