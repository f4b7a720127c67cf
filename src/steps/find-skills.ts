import { LRUCache } from "lru-cache";
import type { Place } from "../core/address.ts";
import type { Target } from "../core/state.ts";
import type { Repository } from "../git/repository.ts";
import { readDefaultBranch } from "../github/default-branch.ts";
import { statusOf } from "../github/errors.ts";
import { ownerAndRepo } from "../github/repository-name.ts";
import { readSkills, type Skill } from "./read-skills.ts";
import { remoteOf } from "./remote.ts";
import { repositoryOf } from "./repository.ts";
import type { Services } from "./services.ts";

const minute = 60_000;

const bounds = {
  maxSize: 64 * 2 ** 20,
  sizeCalculation: (skills: Skill[]): number => skills.reduce((sum, { bytes }) => sum + bytes, 1024),
};

const byCommit = new LRUCache<string, Skill[]>(bounds);

/** By the repository that reads them, since one may have the right and another not. */
const byReader = new LRUCache<string, Skill[], { services: Services; place: Place }>({
  ...bounds,
  ttl: 10 * minute,
  ignoreFetchAbort: true,
  fetchMethod: (_key, _stale, { context }) => fetchOwners(context.services, context.place),
});

/** The owners that have no `.github` repository for the App to read. */
const bare = new LRUCache<string, true>({ max: 1000, ttl: 60 * minute });

export async function skillsOfBase(services: Services, target: Target): Promise<Skill[]> {
  const { place, run, settings } = target;
  // Only a run follows the base, so what an ended one knew may be months old.
  const base = run.status === "running" ? target.base : undefined;
  const repository = repositoryOf(services, place);
  const known = base && (await skillsAt(services, repository, base.head));
  if (known) return known;
  const branch = base?.branch ?? settings.base ?? (await readDefaultBranch(services.github, place));
  return skillsOn(services, repository, branch);
}

export async function skillsOfOwner(services: Services, place: Place): Promise<Skill[]> {
  return bare.has(ownerKey(place)) ? [] : byReader.forceFetch(place.url, { context: { services, place } });
}

async function fetchOwners(services: Services, place: Place): Promise<Skill[]> {
  const repository = `${ownerAndRepo(place.repository).owner}/.github`;
  const branch = await readDefaultBranch(services.github, { ...place, repository }).catch((error: unknown) => {
    if (statusOf(error) !== 404) throw error;
    bare.set(ownerKey(place), true);
  });
  if (!branch) return [];
  // It is read on the same terms as a submodule, so nothing private reaches a public repository's run.
  const remote = await remoteOf(services.github, place).neighbour?.(repository);
  return typeof remote === "object" ? skillsOn(services, services.cache.repository(remote), branch) : [];
}

async function skillsOn(services: Services, repository: Repository, branch: string): Promise<Skill[]> {
  const { [branch]: head } = await repository.fetch([branch]);
  return (head && (await skillsAt(services, repository, head))) || [];
}

async function skillsAt({ log }: Services, repository: Repository, commit: string): Promise<Skill[] | undefined> {
  const skills = byCommit.get(commit) ?? (await readSkills(repository, commit, log));
  byCommit.set(commit, skills);
  return skills;
}

function ownerKey({ url }: Place): string {
  return url.slice(0, url.lastIndexOf("/"));
}
