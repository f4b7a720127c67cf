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
  const { stdout } = await repository.git.run(["rev-list", "--count", "--grep=^Factory-Attempt:", "--all"]);
  const problems = target.comments().filter(({ marker }) => marker?.startsWith("problem"));
  const missing = owed(target);
  return [
    ...target.breaches,
    ...(missing.length > 0 ? [`lacks ${missing.join(", ")}`] : []),
    ...(missing.length > 0 ? problems.map(({ body }) => `says ${JSON.stringify(body.slice(0, 400))}`) : []),
    ...unmet({
      "has a commit too many": Number(Buffer.from(stdout)) <= most,
      "has a pull request too many": repository.issues.length - 1 <= most,
      "has a check run twice": isUnique(repository.checkRuns.map(({ sha }) => sha)),
      "has a comment twice": isUnique(markers),
      "has a hook's comment twice": markers.filter((marker) => marker?.startsWith("hook:")).length <= most,
      "has a reaction twice": issue.comments.every(({ reactions }) => reactions.length <= 1),
    }),
    ...leaks(target, round).map((path) => `leaked the computer ${path}`),
  ];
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
