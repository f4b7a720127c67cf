import { type Account, type Comment, fullName, type Issue, type Repository, sameName } from "./records.ts";

/** Everything that the stand-in knows, apart from what git holds. */
export class Store {
  readonly accounts: Account[] = [];
  readonly repositories: Repository[] = [];
  /** By id, across repositories. */
  readonly issues = new Map<number, Issue>();
  readonly comments = new Map<number, Comment>();
  /** The manifests that were submitted and not yet exchanged, by code. */
  readonly manifests = new Map<string, { manifest: unknown; owner: Account; expiresAt: number }>();
  #lastSmallId = 1000;
  #lastId = 2 ** 32;

  /** For accounts and repositories, whose ids still fit GraphQL's 32-bit Int. */
  nextSmallId(): number {
    return ++this.#lastSmallId;
  }

  nextId(): number {
    return ++this.#lastId;
  }

  addAccount(login: string, type: Account["type"] = "User"): Account {
    const account = { id: this.nextSmallId(), login, name: login.charAt(0).toUpperCase() + login.slice(1), type };
    this.accounts.push(account);
    return account;
  }

  account(login: string): Account | undefined {
    return this.accounts.find((account) => sameName(account.login, login));
  }

  repository(nameWithOwner: string): Repository | undefined {
    return this.repositories.find((repository) => sameName(fullName(repository), nameWithOwner));
  }

  /** The repository that once had this name, unless another has taken it. */
  movedFrom(nameWithOwner: string): Repository | undefined {
    if (this.repository(nameWithOwner)) return undefined;
    return this.repositories.find(({ formerNames }) => formerNames.some((name) => sameName(name, nameWithOwner)));
  }
}
