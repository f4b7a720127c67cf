import { mostSubIssues } from "../core/snapshot.ts";
import { askWithGaps, hundreds } from "./graphql.ts";
import type { Octokit } from "./probot.ts";
import { type IssueNode, IssuesAnswer, issuesQuery, type TargetNode } from "./snapshot-query.ts";

export type SubIssueNode = IssueNode & { parent: number };

/** The target's sub-issues in its own repository, level by level. Undefined if there are too many. */
export async function readSubIssues(
  octokit: Octokit,
  repositoryId: number,
  target: TargetNode,
): Promise<SubIssueNode[] | undefined> {
  const read = new Map<string, IssueNode>(target.subIssues.map((issue) => [issue.id, issue]));
  // An issue that is moved between two reads could show under both parents.
  const placed = new Set([target.id]);
  const subIssues: SubIssueNode[] = [];

  for (let level: IssueNode[] = [target]; level.length > 0;) {
    const children = level
      .flatMap(({ number, children }) => children.map((child) => ({ ...child, parent: number })))
      .filter(({ id, repository }) => repository.databaseId === repositoryId && !placed.has(id) && placed.add(id));
    if (subIssues.length + children.length > mostSubIssues) return undefined;

    const unread = children.map(({ id }) => id).filter((id) => !read.has(id));
    for (const issue of await readIssues(octokit, unread)) read.set(issue.id, issue);
    const found = children.flatMap(({ id, parent }) => {
      const issue = read.get(id);
      return issue ? [{ ...issue, parent }] : [];
    });
    subIssues.push(...found);
    level = found;
  }
  return subIssues;
}

async function readIssues(octokit: Octokit, ids: string[]): Promise<IssueNode[]> {
  const answers = await Promise.all(hundreds(ids).map((ids) => askWithGaps(octokit, issuesQuery, { ids })));
  return answers.flatMap((answer) => IssuesAnswer.parse(answer).nodes).filter((issue) => issue !== null);
}
