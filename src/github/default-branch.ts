import type { GitHub } from "./github.ts";
import { ownerAndRepo } from "./repository-name.ts";
import type { Repository } from "./targets.ts";

export async function readDefaultBranch(github: GitHub, { installationId, repository }: Repository): Promise<string> {
  const octokit = await github.installation(installationId);
  return (await octokit.rest.repos.get(ownerAndRepo(repository))).data.default_branch;
}
