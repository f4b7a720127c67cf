import { writeFileSync } from "node:fs";
import { schemaPath, settingsSchema } from "../src/config/schema.ts";

writeFileSync(schemaPath, `${JSON.stringify(settingsSchema(), null, 2)}\n`);
