import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import type { Round } from "./round.ts";
import type { Target } from "./target.ts";

/** What a person who looks at GitHub is still waiting for. */
export function owed(target: Target): string[] {
  const { issue, repository, commands, aborts } = target;
  const comments = target.comments();
  const has = (marker: string, words = "") =>
    comments.some((one) => one.marker?.startsWith(marker) && one.body.includes(words));
  const said = issue.comments.filter(({ id }) => commands.includes(id));
  const pull = repository.issues.find(({ pull }) => pull);
  const head = pull?.pull?.head.sha ?? "";
  return unmet({
    "a reaction to each command": said.every(({ reactions }) => reactions.length > 0),
    "a reply to /factory status": said.every(({ id, body }) => !body.includes("status") || has(`reply:${id}`)),
    ...(aborts
      ? { "a status that says it stopped": has("status", "Factory has stopped") }
      : {
          "a status that says it is ready": has("status", "ready for review"),
          "a pull request that is ready": pull?.pull?.draft === false,
          "a pull request that names its head": pull?.body.includes(head.slice(0, 7)),
          "a check run that passed": repository.checkRuns.some(
            (run) => run.sha === head && run.conclusion === "success",
          ),
          "the hook's comment": has("hook:"),
          "the hook's label": pull?.labels.some(({ name }) => name === "hooked"),
        }),
  });
}

export async function judge(target: Target, round: Round): Promise<string[]> {
  const { repository, issue, aborts } = target;
  const most = aborts ? 0 : 1;
  const markers = target.comments().map(({ marker }) => marker);
  const problems = target.comments().filter(({ marker }) => marker?.startsWith("problem"));
  const missing = owed(target);
  return [
    ...target.breaches,
    ...(missing.length > 0 ? [`lacks ${missing.join(", ")}`] : []),
    ...(missing.length > 0 ? problems.map(({ body }) => `says ${JSON.stringify(body.slice(0, 400))}`) : []),
    ...(await judgeBranch(target)),
    ...unmet({
      "has a pull request too many": repository.issues.filter(({ pull }) => pull).length <= most,
      "calls a check flaky": !repository.issues.some(({ body }) => body?.includes("**flaky**")),
      "has a check run that failed": repository.checkRuns.every(({ conclusion }) => conclusion !== "failure"),
      "has a check run twice": isUnique(repository.checkRuns.map(({ sha }) => sha)),
      "has a comment twice": isUnique(markers),
      "has a hook's comment twice": markers.filter((marker) => marker?.startsWith("hook:")).length <= most,
      "has a reaction twice": issue.comments.every(({ reactions }) => reactions.length <= 1),
    }),
    ...leaks(target, round).map((path) => `leaked the computer ${path}`),
  ];
}

/** Each task has one commit, which holds its work and nothing that setup or a check wrote. */
async function judgeBranch({ repository, tasks, aborts }: Target): Promise<string[]> {
  const git = async (...args: string[]) => Buffer.from((await repository.git.run(args)).stdout).toString();
  const log = await git("log", "--all", "--grep=^Factory-Attempt:", "--format=%H");
  const commits = log.split("\n").filter(Boolean);
  const due = aborts ? [] : tasks;
  if (commits.length !== due.length) return [`has ${commits.length} commits for ${due.length} tasks`];

  const conditions: Record<string, boolean> = {};
  for (const { issue, file, text } of due) {
    const paths = await git("log", "--all", `--grep=^Refs #${issue}$`, "--format=", "--name-only");
    conditions[`lacks one commit with just the work of #${issue}`] =
      paths.trim() === file && (await git("show", `factory/issue-1:${file}`)) === text;
  }
  return unmet(conditions);
}

/** After the loss of Redis, a computer with work that no receipt knows of is kept on purpose, once its diff is stored. */
export function leaks(target: Target, round: Round): string[] {
  const isRescued = (path: string) => existsSync(join(path, "../../artifacts", basename(path), "rescued.patch"));
  return computersOf(target, round.folders()).filter((path) => !(round.forgetful && isRescued(path)));
}

/** The paths of a target's computers in these data folders. */
export function computersOf({ id }: Target, folders: string[]): string[] {
  return folders.flatMap((data) => {
    const folder = join(data, "computers");
    const names = readdirSync(data).includes("computers") ? readdirSync(folder) : [];
    return names.filter((name) => name.replace("check-", "").startsWith(id)).map((name) => join(folder, name));
  });
}

function isUnique(all: unknown[]) {
  return new Set(all).size === all.length;
}

function unmet(conditions: Record<string, unknown>) {
  return Object.keys(conditions).filter((what) => !conditions[what]);
}
