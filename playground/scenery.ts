import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Teardown } from "../cli/teardown.ts";
import { readManifest } from "../src/server/setup/manifest.ts";
import type { Limits } from "./github/access/rate-limits.ts";
import { type StandIn, startGitHub } from "./github/stand-in.ts";
import { type ScriptedModel, startModel } from "./model/scripted-model.ts";
import { Person } from "./person.ts";

/** Everything around Factory. The playground, the tests and the benchmark all stand in it. */
export interface Scenery {
  folder: string;
  github: StandIn;
  model: ScriptedModel;
  maintainer: Person;
  teammate: Person;
  outsider: Person;
  /** What points a Factory at all this. */
  env: Record<string, string>;
  /** What gives it Claude Code too, if that is installed. */
  claudeEnv: Record<string, string>;
  /** Resolves once the condition holds. It is tried after each request to GitHub. */
  until(condition: () => unknown): Promise<void>;
}

export async function buildScenery(teardown: Teardown, limits?: Partial<Limits>): Promise<Scenery> {
  const folder = await mkdtemp(join(tmpdir(), "factory-"));
  teardown.add(() => rm(folder, { recursive: true, force: true }));

  const { default_permissions: permissions, default_events: events } = readManifest();
  const github = teardown.closing(await startGitHub({ folder: join(folder, "github"), permissions, events, limits }));
  const model = teardown.closing(await startModel());
  const person = (login: keyof StandIn["tokens"]): Person =>
    new Person(login, github.tokens[login], `${github.api}/repos/${github.repo}`);

  return {
    folder,
    github,
    model,
    maintainer: person("maintainer"),
    teammate: person("teammate"),
    outsider: person("outsider"),
    env: {
      PATH: process.env.PATH ?? "",
      PORT: "0",
      APP_ID: `${github.app.id}`,
      PRIVATE_KEY: github.app.privateKey,
      WEBHOOK_SECRET: github.app.webhookSecret,
      GITHUB_API_URL: github.api,
      OPENAI_BASE_URL: model.url,
      OPENAI_API_KEY: model.key,
      FACTORY_DATA: join(folder, "data"),
    },
    claudeEnv: { ANTHROPIC_BASE_URL: model.origin, ANTHROPIC_API_KEY: model.key },
    async until(condition: () => unknown): Promise<void> {
      while (!condition()) await once(github.events, "request");
    },
  };
}
