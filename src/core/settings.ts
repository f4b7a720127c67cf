import { z } from "zod";
import { Hooks } from "./hooks/settings.ts";
import { limits } from "./limits.ts";
import { WorkerLabels } from "./route.ts";

export const settingsPath = ".github/factory.yml";

const Host = z
  .string()
  .toLowerCase()
  .regex(/^(\*\.)?([a-z0-9-]+\.)+[a-z][a-z0-9-]*$/, "must be a host name, such as example.org or *.example.org");

/** A repository's `.github/factory.yml`. */
export const Settings = z.strictObject({
  labels: z
    .strictObject({
      agent: z.string().default("ready-for-agent"),
      human: z.string().default("ready-for-human"),
      factory: z.string().default("factory"),
    })
    .prefault({}),
  base: z.string().optional(),
  order: z.enum(["auto", "sequence", "graph"]).default("auto"),
  implementUnassigned: z.boolean().default(false),
  setup: z.array(z.string()).optional(),
  checks: z.array(z.string()).optional(),
  limits: z
    .strictObject({
      tasksAtOnce: z.int().min(1).max(100).default(5),
      passesPerTask: z.int().min(1).max(limits.passesPerTask).default(limits.passesPerTask),
      checkMinutes: z.int().min(1).max(60).default(60),
    })
    .prefault({}),
  hooks: Hooks.prefault({}),
  egress: z
    .array(Host)
    .max(100)
    .default([])
    .describe("Hosts that computers may reach, besides the package registries."),
  workerLabels: WorkerLabels.default([]).describe("Only workers that have all of these labels run this repository."),
});
export type Settings = z.infer<typeof Settings>;

export const defaultSettings: Settings = Settings.parse({});
