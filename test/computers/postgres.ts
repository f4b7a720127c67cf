import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { packaged } from "../../src/text/packaged.ts";

const page = readFileSync(packaged("docs/computers.md"), "utf8");

/** The manual's own example. */
export const postgres = parse(page.split("## Services")[1]?.split("```yaml\n")[1]?.split("```")[0] ?? "");

export function sql(query: string) {
  return `psql "$DATABASE_URL" --quiet --tuples-only --no-align --command "${query}"`;
}
