import { expect, test } from "vitest";
import { readName } from "../../cli/name.ts";

const web = "https://github.com";

test.for([
  ["acme/shop.js", undefined],
  [" acme/shop.js#12\r\n", 12],
  ["https://github.com/acme/shop.js/", undefined],
  ["https://github.com/acme/shop.js#12", 12],
  ["https://GitHub.com/acme/shop.js/issues/12?x=1#issuecomment-5", 12],
] as const)("%j names a repository or an issue", ([typed, number]) => {
  expect(readName(typed, web)).toEqual({ repository: "acme/shop.js", number });
});

test.for([
  "",
  "shop",
  "#12",
  "acme/shop#",
  "acme/shop#0",
  "acme/shop#12a",
  "acme/..",
  "https://github.com/acme/shop/pull/12",
  "https://other.invalid/acme/shop/issues/12",
])("%j is refused", (typed) => {
  expect(() => readName(typed, web)).toThrow("That names no repository or issue.");
});
