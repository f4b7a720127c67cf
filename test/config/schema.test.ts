import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { schemaPath, settingsSchema } from "../../src/config/schema.ts";
import { readSettings } from "../../src/config/settings.ts";
import { extensions, slots } from "../../src/core/own-words.ts";
import { packaged } from "../../src/text/packaged.ts";

interface Schema {
  description?: string;
  properties?: Record<string, Schema>;
  items?: Schema;
}

const read = (path: string) => readFileSync(packaged(path), "utf8");
const page = read("docs/settings.md");

function keysOf({ properties = {}, items }: Schema, prefix = ""): [string, Schema][] {
  if (items) return keysOf(items, prefix);
  return Object.entries(properties).flatMap(([key, schema]): [string, Schema][] => [
    [prefix + key, schema],
    ...keysOf(schema, `${prefix}${key}.`),
  ]);
}

test("the shipped schema is fresh (npm run schema writes it)", () => {
  expect(JSON.parse(read(schemaPath))).toEqual(settingsSchema());
  expect(JSON.parse(read("package.json")).files).toContain(schemaPath);
});

test("every key has a description", () => {
  expect(keysOf(settingsSchema()).filter(([, { description }]) => !description)).toEqual([]);
});

test("docs/settings.md has a row for every key and file, and for no other", () => {
  const keys = keysOf(settingsSchema())
    .filter(([key, { properties }]) => key === "hooks" || !(properties || key.startsWith("hooks.")))
    .map(([key]) => key);
  const files = [...Object.keys(slots), ...extensions].map((name) => `${name}.md`);
  const rows = [...page.matchAll(/^\| `([^`]+)` \|/gm)].map(([, name]) => name);
  expect(rows.toSorted()).toEqual([...keys, ...files].toSorted());
});

test("the page's examples are valid", () => {
  const [yaml = "", template = ""] = ["yaml", "md"].map((kind) => page.split(`\`\`\`${kind}\n`)[1]?.split("```")[0]);
  expect(readSettings(yaml, { "templates/pull-request.md": template })).toMatchObject({
    settings: { base: "develop", templates: { "pull-request": template.trim() } },
  });
});
