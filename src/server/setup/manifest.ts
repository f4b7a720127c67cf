import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { z } from "zod";
import { packaged } from "../../text/packaged.ts";

const Manifest = z.looseObject({
  name: z.string(),
  public: z.boolean(),
  default_permissions: z.record(z.string(), z.enum(["read", "write"])),
  default_events: z.array(z.string()),
});
export type Manifest = z.infer<typeof Manifest>;

/** What the App asks of GitHub, from `app.yml`. */
export function readManifest(): Manifest {
  return Manifest.parse(parse(readFileSync(packaged("app.yml"), "utf8")));
}
