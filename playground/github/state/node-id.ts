import type { Account, Comment, Issue, Repository } from "./records.ts";

export function nodeId(kind: string, id: number): string {
  return `${kind}_${id.toString(36)}`;
}

export function databaseId(node: string): number {
  return Number.parseInt(node.slice(node.indexOf("_") + 1), 36);
}

export function accountNodeId(account: Account): string {
  return nodeId({ User: "U", Bot: "BOT", Organization: "O" }[account.type], account.id);
}

export function repositoryNodeId(repository: Repository): string {
  return nodeId("R", repository.id);
}

export function issueNodeId(issue: Issue): string {
  return nodeId(issue.pull ? "PR" : "I", issue.id);
}

export function commentNodeId(comment: Comment): string {
  return nodeId("IC", comment.id);
}
