import type { Teardown } from "../cli/teardown.ts";
import { labels } from "../src/core/labels.ts";
import { type FactoryProcess, type LogLine, launch, showTrouble } from "./factory-process.ts";
import { improvise } from "./model/improvise.ts";
import { buildScenery, type Scenery } from "./scenery.ts";

export interface Stage extends Scenery {
  pid: number;
  /** Null if it is turned off. */
  dashboard: string | null;
}

/** The scenery with the real Factory in it, which is started again if it dies. */
export async function setStage(teardown: Teardown): Promise<Stage> {
  const scenery = await buildScenery(teardown);
  const { github, model, folder } = scenery;
  model.otherwise(improvise);
  const env = { ...ownSettings(), ...scenery.env, ...chooseModel() };

  let dashboard: string | null = null;
  function onLog(line: LogLine): void {
    showTrouble(line);
    if (line.msg !== "The dashboard is ready" || !line.url) return;
    dashboard = line.url;
    // The address that was printed must outlive this process.
    env.FACTORY_DASHBOARD_PORT = new URL(line.url).port;
  }

  let closing = false;
  let factory: Promise<FactoryProcess>;
  async function start(): Promise<FactoryProcess> {
    const started = await launch({ command: "start", folder, env, onLog });
    if (started.url) github.deliverTo(started.url);
    void started.exited.then(() => {
      if (closing) return;
      console.error("Factory died. Starting it again.");
      factory = start();
    });
    return started;
  }
  factory = start();
  teardown.add(async () => {
    closing = true;
    await (await factory.catch(() => undefined))?.stop();
  });

  const { pid } = await factory;
  await untilDiscovered(scenery);
  return { ...scenery, pid, dashboard };
}

/** Making its labels is the last thing that Factory does for a repository that it has found. */
export function untilDiscovered({ github, until }: Scenery): Promise<void> {
  return until(() => github.store.repository(github.repo)?.labels.some(({ name }) => name === labels.human.name));
}

function ownSettings(): Record<string, string | undefined> {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => name.startsWith("FACTORY_")));
}

function chooseModel(): Record<string, string | undefined> {
  const { OPENAI_BASE_URL, OPENAI_API_KEY } = process.env;
  if (OPENAI_BASE_URL || OPENAI_API_KEY) return { OPENAI_BASE_URL, OPENAI_API_KEY };
  console.error("Using the scripted model. Set OPENAI_API_KEY or OPENAI_BASE_URL to use a real one.");
  return {};
}
