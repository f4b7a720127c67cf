import { z } from "zod";
import { AgentName } from "./agent-choice.ts";
import { budgetSettings } from "./budget.ts";
import { Subject } from "./commit-message.ts";
import { computerSettings } from "./computer-settings.ts";
import { connectionSettings } from "./connection-settings.ts";
import { guardSettings } from "./guard-settings.ts";
import { Hooks } from "./hooks/settings.ts";
import { limits } from "./limits.ts";
import { Effort } from "./model.ts";
import type { OwnWords } from "./own-words.ts";
import { WorkerLabels } from "./route.ts";

export const settingsPath = ".github/factory.yml";

const Text = z.string().trim().min(1);

const Host = z
  .string()
  .toLowerCase()
  .regex(/^(\*\.)?([a-z0-9-]+\.)+[a-z][a-z0-9-]*$/, "must be a host name, such as example.org or *.example.org");

const Label = Text.max(50).regex(/^[^,\r\n]*$/, "must be one label, with no comma");

/** What `git check-ref-format --branch` refuses. */
const notABranch = /[\p{Cc} ~^:?*[\\]|\.\.|@\{|\/\/|^[-/]|(?:^|\/)\.|\.lock(?:\/|$)|[/.]$|^(?:@|HEAD)$/u;

const Branch = Text.max(240)
  .refine((name) => !notABranch.test(name) && !name.startsWith("refs/"), "must be a branch's name, such as develop")
  .refine((name) => !name.startsWith("factory/issue-"), "must not be one of Factory's own branches");

const Commands = z.array(Text.max(10_000).refine((line) => !line.includes("\0"), "must not hold a NUL")).max(20);

const Labels = z
  .strictObject({
    agent: Label.default("ready-for-agent").describe("Starts a run, and marks a sub-issue as the agent's."),
    human: Label.default("ready-for-human").describe("Marks a sub-issue as a person's."),
    factory: Label.default("factory").describe("Put on Factory's pull requests."),
  })
  .refine(
    (labels) => new Set(Object.values(labels).map((name) => name.toLowerCase())).size === 3,
    "agent, human and factory must be three different labels, whatever their case",
  );

function upTo(most: number, fallback: number = most): z.ZodDefault<z.ZodInt> {
  return z.int().min(1).max(most).default(fallback);
}

const Limits = z.strictObject({
  tasksAtOnce: upTo(100, 5).describe("Tasks of one target at work at once. The deployment's limits still hold."),
  passesPerTask: upTo(limits.passesPerTask).describe("How often the agent may try one task before it stops."),
  checkMinutes: upTo(60).describe("How long one setup or check command may run."),
  ciRepairs: z.int().min(0).max(5).default(2).describe("Repairs of a red CI for one pull request. 0 turns them off."),
  ...budgetSettings,
});

/** A repository's `.github/factory.yml`. The descriptions are what an editor shows. */
export const Settings = z.strictObject({
  labels: Labels.prefault({}).describe("The names of the labels that Factory reads and writes."),
  base: Branch.optional().describe("The branch that work starts from and merges into. Unset, the default branch."),
  order: z
    .enum(["auto", "sequence", "graph"])
    .default("auto")
    .describe(
      "auto: a sub-issue that declares no blockers waits for the lower-numbered ones. sequence: one at a time. graph: only declared blockers count.",
    ),
  implementUnassigned: z
    .boolean()
    .default(false)
    .describe("Whether the label alone starts a run, with whoever added it as the operator."),
  agent: AgentName.default("codex").describe(
    "Which agent does the work, unless an `agent:<name>` label says otherwise.",
  ),
  model: Text.max(200)
    .regex(/^\S*$/, "must be a model's name, with no spaces")
    .optional()
    .describe("The agent's model, from those that the admin allows. Unset, the deployment's."),
  effort: Effort.optional().describe("How hard the model thinks, up to the admin's cap. Unset, the deployment's."),
  setup: Commands.optional().describe("Shell commands that run before the checks. Unset, the lockfile implies them."),
  checks: Commands.optional().describe("Shell commands that must pass. Unset, the manifest implies them."),
  ...computerSettings,
  ...guardSettings,
  ...connectionSettings,
  commitSubject: Subject.default("{{ title }}").describe(
    "The first line of each commit, from `title`, `lowerTitle` and `issue`.",
  ),
  egress: z
    .array(Host)
    .max(100)
    .default([])
    .describe("Hosts that computers may reach, besides the package registries."),
  workerLabels: WorkerLabels.default([]).describe("Only workers that have all of these labels run this repository."),
  limits: Limits.prefault({}).describe("Caps on one run."),
  hooks: Hooks.prefault({}).describe("What to do, in order, when something happens in a run."),
});
export type Settings = z.infer<typeof Settings> & OwnWords;

export const defaultSettings: Settings = Settings.parse({});
