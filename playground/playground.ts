import type { Teardown } from "../cli/teardown.ts";
import type { Issue } from "./github/state/records.ts";
import { type Stage, setStage } from "./stage.ts";

const task = {
  title: "Add a note that greets new contributors",
  body: "Add a short Markdown file under `notes/` that welcomes people to this repository.",
};

/** Stays up for people and programs to act on. */
export async function serve(teardown: Teardown): Promise<void> {
  const { github, dashboard, pid } = await setStage(teardown);
  const { api, git, repo, tokens } = github;
  console.log(JSON.stringify({ api, git, repo, tokens, dashboard, pid }));
}

/** Plays one issue through to a pull request. False if it did not get there. */
export async function play(teardown: Teardown): Promise<boolean> {
  const stage = await setStage(teardown);
  const { github, maintainer } = stage;
  const issues = (): Issue[] => github.store.repository(github.repo)?.issues ?? [];
  const began = performance.now();
  const tell = (news: string): void => console.log(`${((performance.now() - began) / 1000).toFixed(2)}s  ${news}`);

  const issue = await maintainer.opens(task);
  await maintainer.labels(issue);
  await maintainer.assigns(issue);
  tell(`maintainer opened #${issue.number}, "${task.title}", labelled it ready-for-agent and took it`);

  const comments = (): string[] => issues()[0]?.comments.map(({ body }) => body) ?? [];
  const problem = (): string | undefined => comments().find((body) => body.startsWith("<!-- factory:problem"));
  const milestones: [() => unknown, string][] = [
    [() => comments().length > 0, "Factory commented, and Codex is at work in its own computer"],
    [() => issues()[1], "Factory pushed one commit and opened a draft pull request"],
    [() => issues()[1]?.pull?.draft === false, "The pull request is ready for review"],
  ];
  for (const [reached, news] of milestones) {
    await stage.until(() => reached() || problem());
    if (problem()) {
      console.log(`\n${withoutMarkers(problem() ?? "")}`);
      return false;
    }
    tell(news);
  }
  for (const pull of issues().slice(1)) await print(stage, pull);
  return true;
}

async function print({ maintainer }: Stage, pull: Issue): Promise<void> {
  console.log(`\n#${pull.number} ${pull.title}\n\n${withoutMarkers(pull.body)}\n\n${await maintainer.readsDiff(pull)}`);
}

function withoutMarkers(body: string): string {
  return body.replaceAll(/<!-- factory:\S+ -->/g, "").trim();
}
