import { requirePermission } from "../access/caller.ts";
import { type Commit, type Entry, entriesOf, entryAt, log, readBlob, readCommit, resolve } from "../git/read.ts";
import type { Repository } from "../state/records.ts";
import { connection, type Paging } from "./connection.ts";
import type { Resolvers, Viewer } from "./context.ts";
import { rollupNode } from "./feedback.ts";

const longestText = 512_000;

export function refNode(viewer: Viewer, repository: Repository, name: string): Resolvers | null {
  requirePermission(viewer.caller, repository, "contents", "read");
  const ref = repository.git.qualify(name);
  if (!ref) return null;
  const [, prefix, shortName] = /^(refs\/\w+\/)(.*)$/.exec(ref) ?? [];
  return { prefix, name: shortName, target: () => objectNode(viewer, repository, ref) };
}

/** The expression is a revision, or `revision:path`. */
export async function objectNode(
  viewer: Viewer,
  repository: Repository,
  expression: string,
): Promise<Resolvers | null> {
  requirePermission(viewer.caller, repository, "contents", "read");
  const [revision = "", ...path] = expression.split(":");
  const sha = await resolve(repository, revision);
  if (!sha) return null;
  if (path.length === 0) return commitNode(viewer, repository, sha);
  const entry = await entryAt(repository.git, sha, path.join(":"));
  return entry ? entryNode(repository, entry) : null;
}

/** Git is asked only for the fields that need it. */
function commitNode(viewer: Viewer, repository: Repository, sha: string, known?: Commit): Resolvers {
  const { git } = repository;
  const commit = async (): Promise<Commit> => known ?? readCommit(git, sha);
  return {
    __typename: "Commit",
    oid: sha,
    statusCheckRollup: () => rollupNode(viewer, repository, sha),
    message: async () => (await commit()).message,
    author: async () => (await commit()).author,
    committer: async () => (await commit()).committer,
    committedDate: async () => (await commit()).committer.date,
    tree: async () => treeNode(repository, { oid: (await commit()).tree, path: "" }),
    history: async (paging: Paging) => {
      return connection(await log(git, sha), paging, (ancestor) =>
        commitNode(viewer, repository, ancestor.sha, ancestor),
      );
    },
  };
}

function entryNode(repository: Repository, entry: Entry): Resolvers | null {
  if (entry.type === "tree") return treeNode(repository, entry);
  return entry.type === "blob" ? blobNode(repository, entry) : null;
}

function treeNode(repository: Repository, tree: Pick<Entry, "oid" | "path">): Resolvers {
  return {
    __typename: "Tree",
    oid: tree.oid,
    entries: async () =>
      (await entriesOf(repository.git, tree)).map((entry) => ({
        ...entry,
        mode: Number.parseInt(entry.mode, 8),
        object: () => entryNode(repository, entry),
      })),
  };
}

function blobNode({ git }: Repository, { oid, size }: Entry): Resolvers {
  return {
    __typename: "Blob",
    oid,
    byteSize: size,
    isTruncated: size > longestText,
    isBinary: async () => (await readBlob(git, oid)).includes(0),
    text: async () => {
      const blob = await readBlob(git, oid);
      return blob.includes(0) ? null : blob.toString("utf8", 0, longestText);
    },
  };
}
