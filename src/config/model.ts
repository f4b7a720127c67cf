import { type Effort, efforts } from "../core/model.ts";
import { Fault } from "../core/problem.ts";
import { apiOf } from "../core/provider.ts";
import { type Settings, settingsPath } from "../core/settings.ts";
import type { Config } from "./config.ts";

/** What a repository's attempts run with. It may choose only within what the admin allows. */
export function chooseModel(
  config: Config,
  settings: Settings,
  agent: string = "codex",
): { model: string; effort: Effort } {
  const { FACTORY_OTHER_MODELS, FACTORY_EFFORT, FACTORY_MAX_EFFORT = FACTORY_EFFORT } = config;
  const usual = usualModel(config, agent);
  // A repository names a model for its own agent, which another provider does not have.
  const model = (apiOf(agent) === apiOf(settings.agent) && settings.model) || usual;
  const { effort = FACTORY_EFFORT } = settings;
  const cap = Math.max(efforts.indexOf(FACTORY_EFFORT), efforts.indexOf(FACTORY_MAX_EFFORT));
  const refusals = [
    refusalOf("model", model, [usual, ...FACTORY_OTHER_MODELS], "FACTORY_OTHER_MODELS"),
    refusalOf("effort", effort, efforts.slice(0, cap + 1), "FACTORY_MAX_EFFORT"),
  ].flat();
  if (refusals.length > 0) throw new Fault("settings_invalid", refusals.join("\n"));
  return { model, effort };
}

export function usualModel(config: Config, agent: string): string {
  return apiOf(agent) === "messages" ? config.FACTORY_CLAUDE_MODEL : config.FACTORY_MODEL;
}

/** What the supervisor runs with: the admin's choice, or else what Codex would. */
export function chooseSupervisor(config: Config, settings: Settings): { model: string; effort: Effort } {
  const { model, effort } = chooseModel(config, settings);
  return { model: config.FACTORY_SUPERVISOR_MODEL ?? model, effort: config.FACTORY_SUPERVISOR_EFFORT ?? effort };
}

function refusalOf(key: string, value: string, allowed: string[], variable: string): string[] {
  if (allowed.includes(value)) return [];
  return [
    `${settingsPath}: ${key}: "${value}" is not allowed here. Choose from ${allowed.join(", ")}, or ask the admin to change ${variable}.`,
  ];
}
