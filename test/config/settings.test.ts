import { expect, test } from "vitest";
import { readSettings } from "../../src/config/settings.ts";
import { defaultSettings } from "../../src/core/settings.ts";

test.each(["", "\n", "\ufeff", "# Nothing yet\r\n", "---\n", "egress:\n  # - example.org\n"])(
  "case 27: %j gives the defaults",
  (text) => {
    expect(readSettings(text)).toEqual({ settings: defaultSettings });
  },
);

test("case 27: a file saved on Windows reads as a clean one", () => {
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
  ["- egress", /factory\.yml:1: The file: must be keys with values/],
])("%j is explained with its line", (text, detail) => {
  expect(readSettings(text)).toEqual({ problem: { code: "settings_invalid", detail: expect.stringMatching(detail) } });
});

test.each([
  ["checks: npm test", '1: checks: must be a list. Put each entry on a line of its own, after "- "'],
  ["checks:\n  - npm test\n  - echo a: b", "3: checks.1: must be text. Put it in quotes"],
  ["checks:\n  - npm test\n  -\n  - ' '", "3: checks.1: must not be empty"],
  ["checks:\n  - ! grep -r TODO src", "2: A value that begins with ! needs quotes"],
  ["labels:\n  agent: Factory", "1: labels: agent, human and factory must be three different labels"],
  ["labels:\n  human: a, b", "2: labels.human: must be one label"],
  ["\rlimits:\r  taskAtOnce: 2", '3: "taskAtOnce" is not a setting. Did you mean "tasksAtOnce"?'],
  ["limits: { passesPerTask: 5 }", "1: limits.passesPerTask: must be at most 4"],
  ["limits: { checkMinutes: 10m }", "1: limits.checkMinutes: must be a whole number"],
  ["implementUnassigned: yes", "1: implementUnassigned: must be true or false"],
  ["effort: max", "1: effort: must be one of minimal, low, medium, high, xhigh"],
  ["base: 1.10", "1: base: must be text"],
  ["base: factory/issue-7", "1: base: must not be one of Factory's own branches"],
  ["limits:\n\u00a0 tasksAtOnce: 2", "2: Replace the no-break spaces"],
  ["```yaml\nbase: a\n```", "1: Remove the Markdown code fence"],
  ["templates: {}", '1: "templates" is not a setting'],
  ["hooks:\n  task:landed:\n    - coment: Hi", '3: "coment" is not a setting. Did you mean "comment"?'],
  ["hooks:\n  task:landed:\n    - comment: Hi\n    - command: [rm, a]", "4: hooks.task:landed.1: must be one of: gh"],
  ["b\0a\0s\0e\0", "1: The file must be saved as UTF-8"],
])("%j is refused", (text, message) => {
  expect(detailOf(text)).toContain(`.github/factory.yml:${message}`);
});

test.each(["a b", "-a", "a..b", "a/", "a/.b", "a.lock", "a:b", "a@{1}", "HEAD", "refs/heads/a"])(
  "%j is not a base",
  (base) => {
    expect(detailOf(`base: "${base}"`)).toContain("must be a branch's name");
  },
);

test.each(["develop", "release/1.10", "größe#2"])("%j is a base", (base) => {
  expect(readSettings(`base: ${base}`)).toMatchObject({ settings: { base } });
});

test("templates and prompts are read as clean text, and notes and empty files are passed over", () => {
  const files = {
    "templates/Hand-Off.md": "\ufeffYours:\r\n{{branch}}\r\n",
    "templates/problem.md": "\n",
    "templates/.gitkeep": "",
    "README.md": "Ours",
    "prompts/all.md": "Write {{ name }} in views.\n",
  };
  expect(readSettings("", files)).toEqual({
    settings: {
      ...defaultSettings,
      templates: { "hand-off": "Yours:\n{{branch}}" },
      prompts: { all: "Write {{ name }} in views." },
    },
  });
});

test.each([
  ["templates/pull_request.md", "", '1: Factory reads no such file. Did you mean "templates/pull-request.md"?'],
  ["prompts/tasks.txt", "", '1: Factory reads no such file. Did you mean "prompts/task.md"?'],
  ["templates/hand-off.md", "Hi\r\n{{ brnch }}", '2: "brnch" is not a variable here. Did you mean "branch"?'],
  ["templates/problem.md", "{{ constructor }}", '1: "constructor" is not a variable here'],
  ["templates/problem.md", '\n\n{% render "help" %}', "3: A template takes only plain variables"],
  ["templates/problem.md", "{{ code | upcase }}", "1: A template takes only plain variables"],
  ["templates/problem.md", "a".repeat(4001), "1: The file must be UTF-8 text of at most 4000"],
])("a flaw in %s is named with its line", (path, text, message) => {
  expect(detailOf("", { [path]: text })).toContain(`.github/factory/${path}:${message}`);
});

function detailOf(text: string, files = {}) {
  const seen = readSettings(text, files);
  return "problem" in seen ? seen.problem.detail : "No problem";
}
