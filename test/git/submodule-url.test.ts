import { expect, test } from "vitest";
import { submoduleName } from "../../src/git/submodule-url.ts";

const parent = "https://github.example/acme/widgets.git";

test.each([
  ["../lib.git", "acme/lib"],
  ["../lib", "acme/lib"],
  ["./../../other/lib.js.git/", "other/lib.js"],
  ["https://github.example/acme/lib.git", "acme/lib"],
  ["https://ada@GitHub.example/acme/.github", "acme/.github"],
  ["git@github.example:acme/lib.git", "acme/lib"],
  ["ssh://git@GitHub.example:22/acme/lib", "acme/lib"],
  ["https://elsewhere.example/acme/lib.git", undefined],
  ["https://github.example@elsewhere.example/acme/lib", undefined],
  ["https://github.example:8443/acme/lib", undefined],
  ["git@elsewhere.example:acme/lib.git", undefined],
  ["http://github.example/acme/lib", undefined],
  ["git://github.example/acme/lib", undefined],
  ["file:///acme/lib", undefined],
  ["/acme/lib", undefined],
  ["ext::true", undefined],
  ["./lib", undefined],
  ["../../lib", undefined],
  ["../...git", undefined],
  ["../lib%2Fissues", undefined],
  ["", undefined],
])("%j means %s", (url, name) => {
  expect(submoduleName(url, parent)).toBe(name);
});
