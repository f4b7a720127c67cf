import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pino } from "pino";
import { type Config, webUrlOf } from "../src/config/config.ts";
import { declaredConnections } from "../src/config/connections.ts";
import { chooseImage } from "../src/config/image.ts";
import { registriesIn, scopesOf } from "../src/core/connection.ts";
import { allowedHosts } from "../src/core/egress.ts";
import { Fault } from "../src/core/problem.ts";
import { type CommandResult, type Trial, verdictOf } from "../src/core/proof.ts";
import { RepositoryCache } from "../src/git/repository-cache.ts";
import { readDefaultBranch } from "../src/github/default-branch.ts";
import { findRepository } from "../src/github/targets.ts";
import { equipping } from "../src/steps/equip.ts";
import { readRecipe } from "../src/steps/read-recipe.ts";
import { remoteOf } from "../src/steps/remote.ts";
import { tryRecipe } from "../src/steps/run-recipe.ts";
import { withRegistries } from "../src/steps/with-registries.ts";
import { existingApp } from "./existing-app.ts";
import { type Foundation, lay } from "./foundation.ts";
import { gatewayOf } from "./gateway.ts";
import { readName } from "./name.ts";
import { openComputers } from "./open-computers.ts";
import { printable } from "./table.ts";
import type { Teardown } from "./teardown.ts";

const exitCodes = { passed: 0, failed: 1, inherited: 1, unchecked: 2 };

/** Tries a repository's setup and checks on its base, with no model. Gives the exit code. */
export async function check(config: Config, typed: string, teardown: Teardown): Promise<number> {
  const name = readName(typed, webUrlOf(config));
  if (name.number) throw new Fault("name_invalid", `${typed} is an issue, and this command takes a repository.`);
  const foundation = await standAlone(config, teardown);
  const { github, deployment } = foundation;
  const { repository: where, settings: seen } = await findRepository(github, name.repository);
  if ("problem" in seen) throw new Fault(seen.problem.code, seen.problem.detail);
  const { settings } = seen;
  const branch = settings.base ?? (await readDefaultBranch(github, where));

  const cache = new RepositoryCache(join(config.FACTORY_DATA, "repositories"), { env: config.gitEnvironment });
  const repository = cache.repository(remoteOf(github, { ...where, number: 0 }));
  const { [branch]: commit } = await repository.fetch([branch]);
  if (!commit) throw new Fault("base_missing", branch);
  const { recipe, outfit } = await readRecipe(repository, settings, commit);

  print(`Checking ${where.repository} at ${commit.slice(0, 12)}, the head of ${branch}`);
  const wishes = settings.connections;
  const installsPrivately = registriesIn(scopesOf(declaredConnections(config), where.repositoryId, wishes)).length > 0;
  // A running worker may hold a remote computer's gateway port, so one is served only if it is needed.
  const gateway = installsPrivately ? gatewayOf(foundation) : undefined;
  const computers = await openComputers(config, gateway, teardown, deployment);
  await computers.verify();
  const spec = {
    name: `trial-${randomBytes(4).toString("hex")}`,
    image: chooseImage(config, settings),
    checkout: repository.checkout(commit, branch),
    allowedHosts: allowedHosts(settings),
  };
  const interrupt = new AbortController();
  const conditions = { minutes: settings.limits.checkMinutes, signal: interrupt.signal, onResult };
  const borrower = { computer: spec.name, repositoryId: where.repositoryId, wishes };
  const trying = withRegistries({ ...foundation, computers }, borrower, (connected) =>
    tryRecipe(equipping(connected, outfit), spec, recipe, conditions),
  );
  // After Ctrl-C, the computer is gone before the process is.
  teardown.add(() => {
    interrupt.abort();
    return Promise.allSettled([trying]);
  });
  return trying.then(conclude, (error) => (interrupt.signal.aborted ? 1 : Promise.reject(error)));
}

/** It needs no running Factory. With no Redis to share, it has one of its own, away from that Factory's. */
async function standAlone(config: Config, teardown: Teardown): Promise<Foundation> {
  const app = await existingApp(config);
  const scratch = await mkdtemp(join(tmpdir(), "factory-check-"));
  teardown.add(() => rm(scratch, { recursive: true, force: true }));
  return lay({ ...config, FACTORY_DATA: scratch }, app, pino({ level: "silent" }), teardown);
}

function onResult({ role, command, status, seconds, tail }: CommandResult): void {
  print(`${status.padEnd(7)}  ${role}  ${command}${status === "skipped" ? "" : `  (${seconds} s)`}`);
  if (status === "failed" || status === "flaky") print(tail.replaceAll(/^/gm, "    "));
}

function conclude(trial: Trial): number {
  const verdict = verdictOf(trial);
  const refused = trial.refusedHosts.join(" ");
  if (refused) print(`The network refused these hosts. Add those that are needed to \`egress\`: ${refused}`);
  if (verdict === "unchecked") print('There are no checks, so pull requests will say "not verified". Set `checks`.');
  return exitCodes[verdict];
}

function print(text: string): void {
  console.log(printable(text));
}
