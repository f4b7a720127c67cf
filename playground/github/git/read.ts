import { timestamp } from "../state/clock.ts";
import type { Repository } from "../state/records.ts";
import type { BareRepository } from "./bare-repository.ts";

interface Signature {
  name: string;
  email: string;
  date: string;
}

export interface Commit {
  sha: string;
  tree: string;
  parents: string[];
  author: Signature;
  committer: Signature;
  message: string;
}

export interface Entry {
  name: string;
  path: string;
  mode: string;
  type: string;
  oid: string;
  size: number;
}

const commitFormat = "--format=%H%n%T%n%P%n%an%n%ae%n%aI%n%cn%n%ce%n%cI%n%B";

/** The commit that a branch, tag, `HEAD` or SHA stands for. */
export async function resolve({ git, defaultBranch }: Repository, name: string): Promise<string | undefined> {
  const ref = git.qualify(name === "HEAD" ? defaultBranch : name);
  const oid = ref ? git.refs.get(ref) : name;
  if (!oid || !/^[0-9a-f]{7,40}$/.test(oid)) return undefined;
  if (ref?.startsWith("refs/heads/") || git.isBranchTip(oid)) return oid;
  return git.recall("rev-parse", "--verify", `${oid}^{commit}`).then(
    (sha) => sha.toString().trim(),
    () => undefined,
  );
}

/** Newest first. */
export async function log(git: BareRepository, ...range: string[]): Promise<Commit[]> {
  const output = await git.recall("log", "-z", commitFormat, ...range);
  return output.toString().split("\0").filter(Boolean).map(parseCommit);
}

export async function readCommit(git: BareRepository, sha: string): Promise<Commit> {
  return parseCommit((await git.recall("log", "-1", commitFormat, sha)).toString());
}

function parseCommit(record: string): Commit {
  const [sha = "", tree = "", parents = "", ...lines] = record.split("\n");
  return {
    sha,
    tree,
    parents: parents.split(" ").filter(Boolean),
    author: parseSignature(lines.slice(0, 3)),
    committer: parseSignature(lines.slice(3, 6)),
    message: lines.slice(6).join("\n").trimEnd(),
  };
}

function parseSignature([name = "", email = "", date = ""]: string[]): Signature {
  return { name, email, date: timestamp(date) };
}

export async function entriesOf(git: BareRepository, tree: Pick<Entry, "oid" | "path">): Promise<Entry[]> {
  const listing = await git.recall("ls-tree", "-z", "--long", tree.oid);
  const rows = listing.toString().matchAll(/(\d+) (\w+) (\w+) +(\S+)\t([^\0]+)/g);
  return [...rows].map(([, mode = "", type = "", oid = "", size, name = ""]) => {
    const path = tree.path ? `${tree.path}/${name}` : name;
    return { name, path, mode, type, oid, size: Number(size) || 0 };
  });
}

export async function entryAt(git: BareRepository, sha: string, path: string): Promise<Entry | undefined> {
  const { tree } = await readCommit(git, sha);
  let entry: Entry | undefined = { name: "", path: "", mode: "040000", type: "tree", oid: tree, size: 0 };
  for (const name of path.split("/").filter(Boolean)) {
    if (entry?.type !== "tree") return undefined;
    entry = (await entriesOf(git, entry)).find((child) => child.name === name);
  }
  return entry;
}

export function readBlob(git: BareRepository, oid: string): Promise<Buffer> {
  return git.recall("cat-file", "blob", oid);
}

export function mergeBase(git: BareRepository, one: string, other: string): Promise<string | undefined> {
  return git.recall("merge-base", one, other).then(
    (sha) => sha.toString().trim(),
    () => undefined,
  );
}
