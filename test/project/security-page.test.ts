import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const page = readFileSync("docs/security.md", "utf8");
const citation = /`([\w/.-]+\.ts)`: "([^"]+)"/g;

/** A test's name is the first argument of a call, and its body is the second. */
function namesIn(file: string) {
  const source = readFileSync(`test/${file}`, "utf8");
  return Array.from(source.matchAll(/(?:\btest|\))\(\s*"([^"\n]+)",\s*(?:async\b|\(|\{)/g), ([, name = ""]) => name);
}

test("each test that docs/security.md names exists", () => {
  const cited = [...page.matchAll(citation)];
  expect(cited.length).toBeGreaterThan(0);
  for (const [, file = "", name] of cited) expect.soft(namesIn(file), file).toContain(name);
});

test("each claim in docs/security.md names a test", () => {
  const [claims = ""] = page.split("## What is not protected");
  const rows = claims.split("\n").filter((line) => line.startsWith("|") && !/\| (?:Test|---) \|$/.test(line));
  expect(rows.filter((row) => row.search(citation) < 0)).toEqual([]);
});

test("each of the ten promises has a test that carries its number", () => {
  const files = readdirSync("test", { recursive: true, encoding: "utf8" }).filter((file) => file.endsWith(".test.ts"));
  const numbers = files.flatMap(namesIn).flatMap((name) => /^promise (\d+):/.exec(name)?.[1] ?? []);
  expect([...new Set(numbers.map(Number))].sort((a, b) => a - b)).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
});
