import { z } from "zod";
import { type Address, issueOfBranch } from "../core/address.ts";
import type { CommandSeen } from "../core/command.ts";
import type { Input } from "../core/input.ts";
import { readCommand } from "../text/command.ts";
import type { GitHub } from "./github.ts";
import { Comment, type Who } from "./snapshot-query.ts";

/** GitHub nests sub-issues eight deep. */
function ancestry(depth: number): string {
  return `number repository { databaseId }${depth > 0 ? ` parent { ${ancestry(depth - 1)} }` : ""}`;
}

const query = `
query Comment($repository: ID!, $number: Int!, $comment: ID!) {
  viewer { databaseId login }
  comment: node(id: $comment) { ... on IssueComment {
    fullDatabaseId body createdAt lastEditedAt author { __typename login ... on User { databaseId } } editor { __typename login }
  } }
  repository: node(id: $repository) { ... on Repository {
    nameWithOwner url
    issueOrPullRequest(number: $number) {
      ... on Issue { ${ancestry(8)} }
      ... on PullRequest { headRefName isCrossRepository }
    }
  } }
}`;

const Issue = z.object({
  number: z.int(),
  repository: z.object({ databaseId: z.int() }),
  get parent(): z.ZodOptional<z.ZodNullable<typeof Issue>> {
    return Issue.nullish();
  },
});
const Subject = z.union([Issue, z.object({ headRefName: z.string(), isCrossRepository: z.boolean() })]);

const Answer = z.object({
  viewer: z.object({ databaseId: z.int(), login: z.string() }),
  comment: Comment,
  repository: z.object({ nameWithOwner: z.string(), url: z.string(), issueOrPullRequest: Subject }),
});

/** The command in a comment, and the target that it is for. Undefined if it holds none. */
export async function readComment(
  github: GitHub,
  address: Address,
  nodeId: string,
): Promise<Input<"command"> | undefined> {
  const { installationId, repositoryId, repositoryNodeId, number: on } = address;
  const octokit = await github.installation(installationId);
  const answer = await octokit.graphql(query, { repository: repositoryNodeId, number: on, comment: nodeId });
  const { viewer, comment, repository } = Answer.parse(answer);
  const { author, editor, createdAt: at, lastEditedAt } = comment;
  const command = readCommand(comment.body);
  if (!command || author?.__typename !== "User" || !author.databaseId) return undefined;

  const isWriter = async (who: Who): Promise<boolean> =>
    who?.__typename === "User" && github.permissions.isWriter(octokit, repository.nameWithOwner, who.login, at);
  const byWriter = (await isWriter(author)) && (lastEditedAt === null || (await isWriter(editor)));
  const { number, where } = targetOf(repository.issueOrPullRequest, on);
  return {
    type: "command",
    place: {
      installationId,
      repositoryId,
      repositoryNodeId,
      number,
      repository: repository.nameWithOwner,
      url: repository.url,
    },
    bot: { id: viewer.databaseId, login: viewer.login },
    seen: {
      id: comment.fullDatabaseId,
      on,
      where,
      author: author.login,
      authorId: author.databaseId,
      byWriter,
      at,
      command,
    },
  };
}

function targetOf(subject: z.infer<typeof Subject>, on: number): { number: number; where: CommandSeen["where"] } {
  if ("headRefName" in subject) {
    const number = subject.isCrossRepository ? undefined : issueOfBranch(subject.headRefName);
    return number ? { number, where: "pull request" } : { number: on, where: "another pull request" };
  }
  if (subject.parent?.repository.databaseId === subject.repository.databaseId) return targetOf(subject.parent, on);
  return { number: subject.number, where: subject.number === on ? "target" : "sub-issue" };
}
