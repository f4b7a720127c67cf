import { z } from "zod";
import { Settings, settingsPath } from "../core/settings.ts";

/** Where the JSON Schema is, in the package. */
export const schemaPath = "factory.schema.json";

/** The settings as an editor should check them. Draft 7 is the one that every YAML editor reads. */
export function settingsSchema(): object {
  return z.toJSONSchema(Settings.meta({ title: `Factory's ${settingsPath}` }), { io: "input", target: "draft-7" });
}
