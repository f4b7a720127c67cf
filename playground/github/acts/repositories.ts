import { resolve } from "node:path";
import { commitFiles, createBareRepository, type Files } from "../git/write.ts";
import type { Act } from "../hub.ts";
import { fullName, type Repository, type Role } from "../state/records.ts";
import { announce } from "../webhooks/announce.ts";

export interface RepositoryOptions {
  /** The first commit. The default is a README, and `{}` leaves the repository empty. */
  files?: Files;
  defaultBranch?: string;
  /** The default is true. */
  private?: boolean;
  /** Whether the App's installation covers it. The default is true. */
  installed?: boolean;
  /** By login. */
  roles?: Record<string, Role>;
}

const usualRoles: Record<string, Role> = { maintainer: "admin", teammate: "write", outsider: "read" };

export async function createRepository(act: Act, name: string, options: RepositoryOptions = {}): Promise<Repository> {
  const { store, folder, installation } = act.hub;
  const { files = { "README.md": `# ${name}\n` }, defaultBranch = "main", roles = usualRoles } = options;
  const owner = installation.account;
  if (!/^[\w.-]+$/.test(name)) throw new Error(`"${name}" cannot name a repository. Give the name without its owner.`);
  if (store.repository(`${owner.login}/${name}`))
    throw new Error(`The repository "${name}" exists. Pick another name.`);

  const git = await createBareRepository(resolve(folder, owner.login, `${name}.git`), defaultBranch);
  if (Object.keys(files).length > 0) {
    await commitFiles(act, git, { branch: defaultBranch, message: "Initial commit", files });
    await git.reloadRefs();
  }
  const repository: Repository = {
    id: store.nextSmallId(),
    owner,
    name,
    private: options.private ?? true,
    archived: false,
    drafts: true,
    formerNames: [],
    installed: options.installed ?? true,
    defaultBranch,
    pushedAt: git.refs.size > 0 ? act.hub.clock.timestamp() : null,
    roles: new Map(Object.entries(roles)),
    git,
    labels: [],
    issues: [],
    checkRuns: [],
    statuses: [],
  };
  store.repositories.push(repository);
  return repository;
}

export function rename(act: Act, repository: Repository, name: string): void {
  const changes = { repository: { name: { from: repository.name } } };
  repository.formerNames.push(fullName(repository));
  repository.name = name;
  announce(act, repository, "repository", { action: "renamed", changes });
}

/** To a new organisation that has the App. The stand-in holds one installation, so the old one ends. */
export function transfer(act: Act, repository: Repository, login: string): void {
  const { hub } = act;
  repository.formerNames.push(fullName(repository));
  repository.owner = hub.store.addAccount(login, "Organization");
  for (const other of hub.store.repositories) other.installed = other === repository;
  for (const caller of hub.tokens.values()) if (caller.kind === "installation") caller.repositoryIds = [];
  hub.installation = { id: hub.store.nextSmallId(), account: repository.owner, createdAt: hub.clock.timestamp() };
  announce(act, repository, "repository", { action: "transferred" });
}
