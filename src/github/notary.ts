import type { Place } from "../core/address.ts";
import { Fault } from "../core/problem.ts";
import type { Entry, Notary } from "../git/sign.ts";
import { asRefusal, unless } from "./errors.ts";
import type { Octokit } from "./probot.ts";
import { ownerAndRepo } from "./repository-name.ts";

type Mode = "100644" | "100755" | "120000" | "160000";

/** GitHub signs a commit that an App makes through REST, if it names no author and no committer. */
export function notaryOf(octokit: Octokit, { repository }: Place): Notary {
  const { git } = octokit.rest;
  const at = ownerAndRepo(repository);
  return {
    async blob(sha: string, content: Buffer): Promise<void> {
      // A round that the write budget cut short goes on where it was.
      if (await unless([404], git.getBlob({ ...at, file_sha: sha }))) return;
      await answerOf(git.createBlob({ ...at, content: content.toString("base64"), encoding: "base64" }));
    },

    async tree(base: string, entries: Entry[]): Promise<string> {
      const tree = entries.map((entry) => ({
        ...entry,
        mode: entry.mode as Mode,
        type: entry.mode === "160000" ? ("commit" as const) : ("blob" as const),
      }));
      return (await answerOf(git.createTree({ ...at, base_tree: base, tree }))).sha;
    },

    async commit(commit: Parameters<Notary["commit"]>[0]): Promise<string> {
      const { sha, verification } = await answerOf(git.createCommit({ ...at, ...commit }));
      if (verification.verified) return sha;
      throw new Fault("signing_failed", `GitHub calls its own commit ${verification.reason}.`);
    },
  };
}

async function answerOf<T>(request: Promise<{ data: T }>): Promise<T> {
  try {
    return (await request).data;
  } catch (error) {
    throw asRefusal(error, false) ?? error;
  }
}
