import { branchOf, type Place } from "../core/address.ts";
import { doneSet, landedAttempts } from "../core/footers.ts";
import { Fault } from "../core/problem.ts";
import type { Branch } from "../core/state.ts";
import type { Repository } from "../git/repository.ts";
import { remoteOf } from "./remote.ts";
import type { Services } from "./services.ts";

export function repositoryOf({ cache, github }: Services, place: Place): Repository {
  return cache.repository(remoteOf(github, place));
}

/** The target's branch as git has it now. It is fetched together with the base, so the two agree. */
export async function readBranch(
  services: Services,
  place: Place,
  baseBranch: string,
): Promise<{ branch: Branch; baseHead: string }> {
  const repository = repositoryOf(services, place);
  const name = branchOf(place.number);
  const { [baseBranch]: baseHead, [name]: head } = await repository.fetch([baseBranch, name]);
  if (!baseHead) throw new Fault("base_missing", baseBranch);
  return { branch: await describeBranch(repository, baseHead, head), baseHead };
}

export async function describeBranch(
  repository: Repository,
  baseHead: string,
  head: string | undefined,
): Promise<Branch> {
  const [commits, fork] = head
    ? await Promise.all([repository.commitsBetween(baseHead, head), repository.fork(baseHead, head)])
    : [[], undefined];
  const conflicting = head && fork !== baseHead && (await repository.conflicts(head, baseHead));
  return {
    head,
    done: Object.fromEntries(doneSet(commits)),
    landed: landedAttempts(commits),
    fork,
    ...(conflicting && { conflictsWith: baseHead }),
  };
}
