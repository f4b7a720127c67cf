import { expect, test } from "vitest";
import { maxSettingsBytes } from "../../src/config/settings.ts";
import { settingsIn } from "../../src/github/settings.ts";

function read(text: string) {
  return settingsIn({ settings: { text, byteSize: Buffer.byteLength(text) }, folder: null });
}

test("a settings file at the limit is read, and one past it is named", () => {
  const full = "checks: [make]\n#".padEnd(maxSettingsBytes, "x");
  expect(read(full)).toMatchObject({ settings: { checks: ["make"] } });
  expect(read(`${full}x`)).toEqual({
    problem: { code: "settings_invalid", detail: expect.stringMatching(/factory\.yml .* at most 100000 bytes/) },
  });
});

test.for([
  ["checks: [a]\nsetup: []\nchecks: [b]", ":3: Map keys must be unique"],
  ["limits:\n  ciRepairs: 1\n  ciRepairs: 2", ":3: Map keys must be unique"],
  [`setup: &a [a]\nchecks: [${"*a,".repeat(200)}]`, "Excessive alias count"],
])("%#: a repeated key or a flood of aliases is refused", ([text = "", message = ""]) => {
  expect(read(text)).toMatchObject({ problem: { detail: expect.stringContaining(message) } });
});
