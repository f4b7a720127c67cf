import { mkdtempSync } from "node:fs";
import { dirname, join } from "node:path";
import { execa, execaSync } from "execa";
import type { StandIn } from "../../playground/github/stand-in.ts";

/** What a person would see on the stand-in's first repository. */
export function inspect(github: StandIn, folder: string) {
  const repository = github.store.repository(github.repo);
  if (!repository) throw new Error("The stand-in has no repository");
  const { issues } = repository;
  const bare = join(folder, "github", `${github.repo}.git`);

  function gitSays(...args: string[]) {
    return execaSync("git", ["--git-dir", bare, ...args]).stdout;
  }

  /** Factory's comments on an issue. */
  function comments({ number }: { number: number }) {
    const all = issues[number - 1]?.comments ?? [];
    return all.filter(({ author }) => author.type === "Bot").map(({ body }) => body);
  }

  /** Runs a shell script in a fresh clone that may push as the maintainer. */
  async function inClone(script: string) {
    const cwd = mkdtempSync(join(dirname(bare), "clone-"));
    const identity = "git config user.name Maintainer; git config user.email maintainer@example.com";
    await execa("bash", ["-ec", `git clone -q "$0" .; ${identity}; ${script}`, github.git], { cwd });
  }

  return {
    repository,
    inClone,
    reactions: ({ id }: { id: number }) => github.store.comments.get(id)?.reactions.map(({ content }) => content),
    gitSays,
    comments,
    status: (issue: { number: number }) => comments(issue).find((body) => body.startsWith("<!-- factory:status")),
    problems: (issue: { number: number }) => comments(issue).filter((body) => body.startsWith("<!-- factory:problem")),
    branches: () => gitSays("branch", "--format=%(refname:short)").split("\n"),

    pullRequests() {
      return issues.flatMap(({ pull, id, number, title, body, state, labels }) => {
        if (!pull) return [];
        const files = gitSays("diff", "--name-only", "-z", `${pull.base.sha}...${pull.head.sha}`).split("\0");
        const names = labels.map(({ name }) => name);
        return [{ ...pull, id, number, title, body, state, labels: names, files: files.filter(Boolean) }];
      });
    },

    /** Pushes one commit to the default branch. */
    async commit(files: Record<string, string>) {
      const write = ([path, text]: string[]) =>
        `mkdir -p "$(dirname ${path})"; base64 -d <<< '${Buffer.from(text).toString("base64")}' > ${path}`;
      await inClone(`${Object.entries(files).map(write).join("; ")}; git add .; git commit -qm Change; git push -q`);
    },
  };
}
