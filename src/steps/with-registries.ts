import type { Computer, ComputerSpec, Computers } from "../computers/computer.ts";
import type { Config } from "../config/config.ts";
import { declaredConnections } from "../config/connections.ts";
import { type Registry, registriesIn, type Scoped, scopesOf, type Wishes } from "../core/connection.ts";
import type { Target } from "../core/state.ts";
import { connect, withHosts } from "./connected-computers.ts";
import { registryFiles } from "./connection-files.ts";
import { leaseMs, renewing } from "./renewing.ts";
import type { Services } from "./services.ts";

interface Borrower {
  computer: string;
  repositoryId: number;
  wishes: Wishes;
}

export function borrowerOf({ place, settings }: Target, computer: string): Borrower {
  return { computer, repositoryId: place.repositoryId, wishes: settings.connections };
}

export function registriesOf(config: Config, borrower: Borrower): Registry[] {
  return registriesIn(registryScopes(config, borrower));
}

function registryScopes(config: Config, { repositoryId, wishes }: Borrower): Scoped[] {
  if (Object.keys(wishes).length === 0) return [];
  const declared = declaredConnections(config).filter((one) => one.kind === "npm");
  return scopesOf(declared, repositoryId, wishes);
}

/** Until `use` ends, the computers that it makes can install from the repository's private registries. */
export async function withRegistries<T>(
  { config, computers, passes, log }: Pick<Services, "config" | "computers" | "passes" | "log">,
  borrower: Borrower,
  use: (computers: Computers) => Promise<T>,
): Promise<T> {
  const { computer, repositoryId } = borrower;
  const scopes = registryScopes(config, borrower);
  const registries = registriesIn(scopes);
  if (registries.length === 0) return use(computers);

  const token = await passes.issue({ computer, repositoryId, registries: registries.map(({ name }) => name) }, leaseMs);
  const renew = (): Promise<void> => passes.renew(token, leaseMs);

  async function create(spec: ComputerSpec): Promise<Computer> {
    const made = await computers.create(withHosts(spec, scopes));
    try {
      await made.write(registryFiles(registries, made.gatewayUrl, token));
      return connect(made, scopes);
    } catch (error) {
      await made.release();
      throw error;
    }
  }

  try {
    return await renewing(log, renew, () => use({ ...computers, create }));
  } finally {
    await passes.revoke(token);
  }
}
