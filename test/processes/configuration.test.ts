import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Variables } from "../../src/config/config.ts";
import { packaged } from "../../src/text/packaged.ts";

test("docs/configuration.md has a row for every variable, and for no other", () => {
  const page = readFileSync(packaged("docs/configuration.md"), "utf8");
  const documented = Array.from(page.matchAll(/^\| `([A-Z\d_]+)` +\|/gm), ([, name]) => name);

  expect(documented.toSorted()).toEqual(Object.keys(Variables.shape).toSorted());
});
