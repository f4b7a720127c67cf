import { z } from "zod";
import { WorkerLabels } from "./route.ts";

export const settingsPath = ".github/factory.yml";

const Host = z
  .string()
  .toLowerCase()
  .regex(/^(\*\.)?([a-z0-9-]+\.)+[a-z][a-z0-9-]*$/, "must be a host name, such as example.org or *.example.org");

/** A repository's `.github/factory.yml`. */
export const Settings = z.strictObject({
  egress: z
    .array(Host)
    .max(100)
    .default([])
    .describe("Hosts that computers may reach, besides the package registries."),
  workerLabels: WorkerLabels.default([]).describe("Only workers that have all of these labels run this repository."),
});
export type Settings = z.infer<typeof Settings>;

export const defaultSettings: Settings = Settings.parse({});
