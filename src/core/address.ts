/** Where an issue is. Ids survive a rename, so they are all that a job carries. */
export interface Address {
  installationId: number;
  repositoryId: number;
  repositoryNodeId: string;
  number: number;
}

export interface Place extends Address {
  /** `owner/name`, as last seen. */
  repository: string;
  /** The repository's page. */
  url: string;
}

/** Only the ids, for a job. */
export function addressOf({ installationId, repositoryId, repositoryNodeId, number }: Place): Address {
  return { installationId, repositoryId, repositoryNodeId, number };
}

export function targetId({ repositoryId, number }: Pick<Address, "repositoryId" | "number">): string {
  return `${repositoryId}-${number}`;
}

export function branchOf(number: number): string {
  return `factory/issue-${number}`;
}

export function issueOfBranch(branch: string): number | undefined {
  const digits = /^factory\/issue-([1-9]\d{0,8})$/.exec(branch)?.[1];
  return digits ? Number(digits) : undefined;
}
