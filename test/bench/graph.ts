import { setTimeout } from "node:timers/promises";
import { approve, think, write } from "../../playground/model/steps.ts";
import type { Numbered } from "../../playground/person.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { labels } from "../../src/core/labels.ts";
import { settingsPath } from "../../src/core/settings.ts";
import { inspect } from "../support/inspect.ts";
import { judge, table } from "./report.ts";

const tasks = 20;
const atOnce = 10;
const agentMs = 5000;
const idealMs = (tasks / atOnce) * agentMs;
const targets = { ratio: 2.5, requests: 75 };

const settings = `limits:\n  tasksAtOnce: ${atOnce}\nchecks:\n  - test -f README.md\n`;

/** One parent of independent sub-issues, from its label to a ready pull request. It changes the repository's settings. */
export async function graph(scenery: Scenery): Promise<string> {
  const { github, maintainer, folder, until } = scenery;
  const { repository, status, problems, commit, pullRequests } = inspect(github, folder);
  await commit({ [settingsPath]: settings });
  const { parent, children } = await plan(scenery);
  await quiet(scenery);

  async function when(condition: () => unknown): Promise<number> {
    const trouble = (): string[] => [parent, ...children].flatMap(problems);
    await until(() => condition() || trouble().length > 0);
    if (!condition()) throw new Error(`The run failed: ${trouble()}`);
    return performance.now();
  }

  const before = github.requests.length;
  const labelled = performance.now();
  const [ready] = await Promise.all([
    when(() => repository.issues.at(-1)?.pull?.draft === false),
    maintainer.labels(parent),
  ]);
  await when(() => status(parent)?.includes("ready for review"));
  await quiet(scenery);
  if (pullRequests().at(-1)?.files.length !== tasks) throw new Error("The pull request lacks some tasks' files.");

  const requests = github.requests.slice(before);
  const ratio = (ready - labelled) / idealMs;
  return table([
    [`${tasks} sub-issues of ${agentMs / 1000} s, ${atOnce} at once`, "Measured", "Target"],
    ["label to ready pull request", `${((ready - labelled) / 1000).toFixed(1)} s`, ""],
    [`× the ideal ${idealMs / 1000} s`, ratio.toFixed(2), judge(`${targets.ratio} ×`, ratio <= targets.ratio)],
    ["GitHub requests", `${requests.length}`, judge(`${targets.requests}`, requests.length <= targets.requests)],
    ...byRoute(requests).map(([route, count]) => [`of them, ${route}`, `${count}`, ""]),
  ]);
}

async function plan({ maintainer, model }: Scenery): Promise<{ parent: Numbered; children: Numbered[] }> {
  const parent = await maintainer.opens({ title: "Write the notes", assignees: [maintainer.login] });
  const children: Numbered[] = [];
  for (let note = 1; note <= tasks; note++) {
    const draft = { title: `Write note ${note}`, body: "## Blocked by\n\nNone", labels: [labels.agent.name] };
    const child = await maintainer.opens(draft);
    await maintainer.calls("POST", `/issues/${parent.number}/sub_issues`, { sub_issue_id: child.id });
    children.push(child);
    model.script(think(agentMs), write(`notes/${note}.md`, `Note ${note}\n`), approve("Wrote a note."));
  }
  return { parent, children };
}

/** Waits for a second with no request, so that the count has all of the run's and none of the planning's. */
async function quiet({ github }: Scenery): Promise<void> {
  for (let seen = -1; seen !== github.requests.length; await setTimeout(1000)) {
    await github.deliveries.idle();
    seen = github.requests.length;
  }
}

function byRoute(requests: { method: string; path: string }[]): [string, number][] {
  const counts = new Map<string, number>();
  for (const { method, path } of requests) {
    const route = `${method} ${path.replace(/^\/repos\/[^/]+\/[^/]+/, "").replaceAll(/\/([0-9a-f]{40}|\d+)\b/g, "/:id")}`;
    counts.set(route, (counts.get(route) ?? 0) + 1);
  }
  return [...counts].sort(([, a], [, b]) => b - a);
}
