import { expect, test } from "vitest";
import { readSettings } from "../../src/config/settings.ts";
import { defaultSettings } from "../../src/core/settings.ts";

test.each(["", "\n", "\ufeff", "# Nothing yet\r\n", "---\n", "egress:\n  # - example.org\n"])(
  "%j gives the defaults",
  (text) => {
    expect(readSettings(text)).toEqual({ settings: defaultSettings });
  },
);

test("a file saved on Windows reads as a clean one", () => {
  expect(readSettings("\ufeffegress:\r\n  - Example.org\r\n  - '*.example.net'\r\n")).toMatchObject({
    settings: { egress: ["example.org", "*.example.net"] },
  });
});

test.each([
  ["# Ours\negres: [example.org]", /factory\.yml:2: "egres" is not a setting\. Did you mean "egress"\?/],
  ["egress:\n  - example.org\n  - https://example.net/", /factory\.yml:3: egress\.1: must be a host name/],
  ["egress: []\negress: []", /factory\.yml:2: Map keys must be unique/],
  ["egress:\n\t- example.org", /factory\.yml:2: Tabs are not allowed/],
  ["egress:\n  - *.example.org", /factory\.yml:2: .*quotes/],
  ["- egress", /factory\.yml:1: The file: .*expected object/],
])("%j is explained with its line", (text, detail) => {
  expect(readSettings(text)).toEqual({ problem: { code: "settings_invalid", detail: expect.stringMatching(detail) } });
});
