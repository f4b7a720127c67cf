import { type GhCall, type GhFlag, readGhCall } from "../config/gh-call.ts";
import type { Turn } from "../core/hooks/firing.ts";
import { fill, type Variables, variablesOf } from "../core/hooks/variables.ts";
import { hasLabel } from "../core/labels.ts";
import { Fault } from "../core/problem.ts";
import type { Target } from "../core/state.ts";
import { treeOf } from "../core/tree.ts";
import { fillComment } from "../text/hook-comment.ts";
import { asRefusal, unless } from "./errors.ts";
import type { GitHub } from "./github.ts";
import { outwaitDoubt } from "./lag.ts";
import { ownerAndRepo } from "./repository-name.ts";
import { writeComment } from "./surfaces/comment.ts";
import type { Site } from "./surfaces/writer.ts";

type Edit = (site: Site, number: number, names: string[]) => Promise<unknown>;

/** The requests behind `gh`'s flags. Factory makes them itself, so no token leaves its process and each can be repeated. */
const edits: Record<Exclude<GhFlag, "body">, Edit> = {
  "add-label": ({ octokit, repository }, issue_number, labels) =>
    octokit.rest.issues.addLabels({ ...repository, issue_number, labels }),

  async "remove-label"({ octokit, repository }, issue_number, labels): Promise<void> {
    for (const name of labels) {
      await unless([404], octokit.rest.issues.removeLabel({ ...repository, issue_number, name }));
    }
  },

  "add-assignee": ({ octokit, repository }, issue_number, assignees) =>
    octokit.rest.issues.addAssignees({ ...repository, issue_number, assignees }),

  "add-reviewer": ({ octokit, repository }, pull_number, names) =>
    octokit.rest.pulls.requestReviewers({
      ...repository,
      pull_number,
      reviewers: names.filter((name) => !name.includes("/")),
      team_reviewers: names.flatMap((name) => name.split("/").slice(1)),
    }),
};

/** Carries out a hook's comment or command. Safe to repeat. */
export async function performAction(github: GitHub, target: Target, { firing, action, key }: Turn): Promise<void> {
  const { place, bot, pullRequest, firings } = target;
  const call = action.command ? readGhCall(action.command) : commentCall(action.comment ?? "", Boolean(pullRequest));
  if (typeof call === "string") throw new Fault("hook_failed", call);
  const variables = variablesOf(target, firings[firing.id] ?? firing);
  const issue = subjectOf(target, call, variables);
  const octokit = await github.installation(place.installationId);
  const site = {
    octokit,
    repository: ownerAndRepo(place.repository),
    botLogin: bot.login,
    id: undefined,
    unsure: true,
    askedAt: Number.POSITIVE_INFINITY,
  };

  try {
    for (const { name, value } of call.flags) {
      if (name === "body") {
        const body = { template: "hook", values: { text: fillComment(value, variables) } };
        await writeComment(site, { kind: "comment", key: `hook:${firing.id}:${key}`, issue, body });
      } else {
        await edits[name](site, issue, namesIn(target, fill(value, variables)));
      }
    }
  } catch (error) {
    await outwaitDoubt(error);
    throw asRefusal(error, true) ?? error;
  }
}

function commentCall(value: string, hasPullRequest: boolean): GhCall {
  return { on: hasPullRequest ? "pr" : "issue", selector: undefined, flags: [{ name: "body", value }] };
}

/** A hook reaches only the target's own pull request and issues. */
function subjectOf(target: Target, { on, selector }: GhCall, variables: Variables): number {
  const { place, pullRequest } = target;
  const own = on === "pr" ? pullRequest?.number : place.number;
  if (!own) throw new Fault("hook_failed", "There is no pull request yet.");
  if (selector === undefined) return own;

  const named = fill(selector, variables);
  const page = `${place.url}/${on === "pr" ? "pull" : "issues"}/`;
  const reachable = on === "pr" ? [own] : [...treeOf(target).keys()];
  const number = reachable.find((one) => [`${one}`, `#${one}`, `${page}${one}`].includes(named));
  if (!number) throw new Fault("hook_failed", `${named} is not this run's pull request, nor one of its issues.`);
  return number;
}

function namesIn({ settings: { labels } }: Target, list: string): string[] {
  const names = list.split(",").flatMap((name) => name.trim() || []);
  if (hasLabel(names, labels.agent) || hasLabel(names, labels.human)) {
    throw new Fault("hook_failed", `Only people set the labels ${labels.agent} and ${labels.human}.`);
  }
  if (names.length === 0) throw new Fault("hook_failed", "A flag's value came out empty.");
  return names;
}
