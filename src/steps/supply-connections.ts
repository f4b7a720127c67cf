import type { Computer } from "../computers/computer.ts";
import { declaredConnections } from "../config/connections.ts";
import { type Connection, registriesIn, type Scoped, scopesOf, wishesOf } from "../core/connection.ts";
import { Fault, type ProblemCode } from "../core/problem.ts";
import type { Attempt, Target } from "../core/state.ts";
import { render } from "../text/render.ts";
import { connectProgram, connectProgramPath, connectTokenPath } from "./connect-program.ts";
import { helperFiles, registryFiles } from "./connection-files.ts";
import type { Services } from "./services.ts";
import type { Outset, Supply } from "./supplies.ts";

const programs: Partial<Record<Connection["kind"], string>> = { aws: "aws", gcp: "gcloud", kubernetes: "kubectl" };

/** By the exit code of the script that tries the connections. */
const unreadiness: Record<number, ProblemCode> = {
  91: "credential_helper_missing",
  92: "provider_cli_missing",
  93: "credential_unavailable",
};

/** Installs the helpers and tries each connection from inside, so that no model is paid to find one broken. */
export async function supplyConnections(services: Services, outset: Outset): Promise<Supply> {
  const { target, attempt, computer, token } = outset;
  const scopes = await demandConnections(services, target, attempt);
  if (scopes.length === 0) return {};

  const connections = scopes.map(({ connection }) => connection);
  await withReceipts(services, target, attempt, async () => {
    await computer.write({
      [connectProgramPath]: connectProgram(computer.gatewayUrl),
      [connectTokenPath]: token,
      ...helperFiles(connections),
      ...registryFiles(registriesIn(scopes), computer.gatewayUrl, token),
    });
    await tryConnections(computer, connections);
  });
  const shown = scopes.map(({ connection, access }) => {
    const { name, kind, description } = connection;
    return { name, kind, description, access, url: "url" in connection ? connection.url : "" };
  });
  return { guidance: render({ template: "connections-v1", values: { connections: shown } }) };
}

/** All that the task asks for. If the admin allows less, the set-up has failed. */
export async function demandConnections(services: Services, target: Target, attempt: Attempt): Promise<Scoped[]> {
  const wishes = wishesOf(target, attempt);
  if (Object.keys(wishes).length === 0) return [];
  const scopes = scopesOf(declaredConnections(services.config), target.place.repositoryId, wishes);
  const refused = Object.entries(wishes).filter(([name]) => !scopes.some(({ connection }) => connection.name === name));
  if (refused.length === 0) return scopes;
  const detail = `${refused.map((wish) => wish.join(": ")).join("\n")}\nThis repository's id is ${target.place.repositoryId}.`;
  return withReceipts(services, target, attempt, () => Promise.reject(new Fault("connection_not_allowed", detail)));
}

async function withReceipts<T>(
  { ledger }: Services,
  target: Target,
  asker: Attempt,
  setUp: () => Promise<T>,
): Promise<T> {
  const { id: attempt } = asker;
  await ledger.apply(target.id, {
    type: "connecting.start",
    attempt,
    connections: Object.keys(wishesOf(target, asker)),
  });
  try {
    const outcome = await setUp();
    await ledger.apply(target.id, { type: "connecting.end", attempt });
    return outcome;
  } catch (error) {
    const problem = error instanceof Fault ? error.problem : ({ code: "infrastructure_failed" } as const);
    await ledger.apply(target.id, { type: "connecting.end", attempt, problem });
    throw error;
  }
}

async function tryConnections(computer: Computer, connections: Connection[]): Promise<void> {
  const trials = connections.flatMap(({ name, kind }) => {
    const ready = `${connectProgramPath} ready ${name} || exit`;
    const program = programs[kind];
    if (!program) return [ready];
    return [
      ready,
      `command -v ${program} > /dev/null || { echo "${name} needs ${program}."; exit 92; }`,
      `${connectProgramPath} credential ${name} > /dev/null || exit 93`,
    ];
  });
  const install = `chmod 600 ${connectTokenPath} && chmod 700 ${connectProgramPath} && node -e fetch || exit 91`;
  const { code, output } = await computer.run([install, ...trials].join("\n"), { timeoutMs: 120_000 });
  if (code !== 0) throw new Fault(unreadiness[code ?? 0] ?? "connect_unavailable", output.slice(-1000).trim());
}
