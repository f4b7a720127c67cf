import type { Numbered } from "../../playground/person.ts";
import type { Scenery } from "../../playground/scenery.ts";
import { labels } from "../../src/core/labels.ts";

/** A target that lacks only its label: a standalone one for one task, and else a parent of independent sub-issues. */
export async function planWork(
  { maintainer }: Scenery,
  tasks: number,
): Promise<{ target: Numbered; subIssues: Numbered[] }> {
  const target = await maintainer.opens({ title: "Write the notes", assignees: [maintainer.login] });
  const subIssues: Numbered[] = [];
  while (tasks > 1 && subIssues.length < tasks) {
    const title = `Write note ${subIssues.length + 1}`;
    const subIssue = await maintainer.opens({ title, body: "## Blocked by\n\nNone", labels: [labels.agent.name] });
    await maintainer.calls("POST", `/issues/${target.number}/sub_issues`, { sub_issue_id: subIssue.id });
    subIssues.push(subIssue);
  }
  return { target, subIssues };
}
