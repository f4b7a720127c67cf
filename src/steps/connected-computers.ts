import type { Computer, ComputerSpec, Computers, Environment } from "../computers/computer.ts";
import { wrap } from "../computers/wrap.ts";
import { declaredConnections } from "../config/connections.ts";
import { readAttemptId } from "../core/attempt-id.ts";
import { hostsOf, registriesIn, type Scoped, scopesOf, wishesOf } from "../core/connection.ts";
import { Fault } from "../core/problem.ts";
import { registryVariables } from "./connection-files.ts";
import type { Services } from "./services.ts";

type Parts = Pick<Services, "config" | "ledger">;

/** Cloud programs must take their identity from the helper, and never ask the machine for its own. */
const cloudVariables: Environment = {
  AWS_EC2_METADATA_DISABLED: "true",
  NO_GCE_CHECK: "true",
  METADATA_SERVER_DETECTION: "none",
  CLOUDSDK_CORE_CHECK_GCE_METADATA: "false",
  GOOGLE_EXTERNAL_ACCOUNT_ALLOW_EXECUTABLES: "1",
};

/** The same computers, where an attempt's has the hosts and the variables of its connections. */
export function connectedComputers(computers: Computers, parts: Parts): Computers {
  if (!parts.config.FACTORY_CONNECTIONS) return computers;

  async function create(spec: ComputerSpec): Promise<Computer> {
    const scopes = await scopesOfComputer(parts, spec.name);
    return connect(await computers.create(withHosts(spec, scopes)), scopes);
  }

  async function open(name: string): Promise<Computer | undefined> {
    const computer = await computers.open(name);
    return computer && connect(computer, await scopesOfComputer(parts, name));
  }
  return { ...computers, create, open };
}

export function withHosts(spec: ComputerSpec, scopes: Scoped[]): ComputerSpec {
  return { ...spec, allowedHosts: [...new Set([...spec.allowedHosts, ...scopes.flatMap(hostsOf)])] };
}

export function connect(computer: Computer, scopes: Scoped[]): Computer {
  if (scopes.length === 0) return computer;
  const variables = { ...cloudVariables, ...registryVariables(registriesIn(scopes), computer.gatewayUrl) };
  return wrap(computer, {
    run: (command, options) => computer.run(command, { ...options, env: { ...variables, ...options?.env } }),
    start: (name, command, env) => computer.start(name, command, { ...variables, ...env }),
  });
}

async function scopesOfComputer({ config, ledger }: Parts, name: string): Promise<Scoped[]> {
  const id = readAttemptId(name)?.target;
  const target = id ? await ledger.read(id) : undefined;
  const attempt = target?.attempts[name];
  if (!target || !attempt) return [];
  try {
    return scopesOf(declaredConnections(config), target.place.repositoryId, wishesOf(target, attempt));
  } catch (error) {
    // A mistake in the admin's file must not keep finished work from being collected.
    if (error instanceof Fault) return [];
    throw error;
  }
}
