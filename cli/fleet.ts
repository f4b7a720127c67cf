import { type Config, webUrlOf } from "../src/config/config.ts";
import { Fault } from "../src/core/problem.ts";
import { listInstallations, listRepositories } from "../src/github/installations.ts";
import { findRepository } from "../src/github/targets.ts";
import { hintRepository } from "../src/steps/hint.ts";
import { consult } from "./deployment.ts";
import { readIdentity } from "./identity.ts";
import { readName } from "./name.ts";
import { timeOf } from "./output.ts";
import { table } from "./table.ts";
import type { Teardown } from "./teardown.ts";

/** The same answer for scripts and for people. */
interface Answer {
  value: unknown;
  text: string;
}

export async function workers(config: Config, teardown: Teardown): Promise<Answer> {
  const value = await (await consult(config, teardown)).fleet.workers();
  const rows = value.map(({ name, state, busy, capacity, agents, labels, repositories, version, seenAt, id }) => [
    name,
    state,
    `${busy}/${capacity}`,
    agents.map((agent) => `${agent.name} ${agent.version}`.trim()).join(", ") || "-",
    labels.join(", ") || "-",
    `${repositories.length}`,
    version,
    timeOf(seenAt),
    id,
  ]);
  const heading = ["NAME", "STATE", "BUSY", "AGENTS", "LABELS", "CACHED", "VERSION", "SEEN", "ID"];
  return { value, text: rows.length > 0 ? table([heading, ...rows]) : "No worker has been seen in the last day." };
}

export async function identity(config: Config): Promise<Answer> {
  const { FACTORY_DATA: folder, FACTORY_WORKER_NAME: name } = config;
  const id = await readIdentity(folder);
  if (!id) throw new Fault("identity_missing", folder);
  return { value: { id, name, folder }, text: id };
}

export async function repositories(config: Config, teardown: Teardown): Promise<Answer> {
  const { github, repositories: known } = await consult(config, teardown);
  const disabled = await known.disabled();
  const names = new Map(disabled);
  for (const installation of await listInstallations(github)) {
    for (const found of await listRepositories(github, installation)) names.set(found.repositoryId, found.repository);
  }
  const value = [...names]
    .map(([id, name]) => ({ id, name, disabled: disabled.has(id) }))
    .sort((a, b) => a.name.localeCompare(b.name));
  const rows = value.map((row) => [row.name, row.disabled ? "disabled" : "enabled", `${row.id}`]);
  return { value, text: table([["REPOSITORY", "STATE", "ID"], ...rows]) };
}

export function disable(config: Config, teardown: Teardown, typed: string): Promise<Answer> {
  return turn(config, teardown, typed, true);
}

export function enable(config: Config, teardown: Teardown, typed: string): Promise<Answer> {
  return turn(config, teardown, typed, false);
}

async function turn(config: Config, teardown: Teardown, typed: string, disabled: boolean): Promise<Answer> {
  const asked = readName(typed, webUrlOf(config));
  if (asked.number) throw new Fault("name_invalid", `${typed} is an issue, and this command takes a repository.`);
  const foundation = await consult(config, teardown);
  const found = await findRepository(foundation.github, asked.repository);
  const { installationId, repositoryId, repositoryNodeId, repository: name } = found.repository;
  const value = { id: repositoryId, name, disabled };
  if (!disabled) {
    await foundation.repositories.enable(repositoryId);
    return { value, text: `${name} is enabled. A run that was stopped waits for a writer to start it again.` };
  }

  await foundation.repositories.disable(repositoryId, name);
  // A run that is starting at this moment then looks again by itself.
  await foundation.watches.stir(`${repositoryId}`);
  await hintRepository(foundation, { installationId, repositoryId, repositoryNodeId });
  return { value, text: `${name} is disabled. Its runs are being stopped, and their work is kept.` };
}
