import { expect, test } from "vitest";
import { readCommand, withoutCommand } from "../../src/text/command.ts";

test.each([
  ["/factory abort", "abort", ""],
  ["  /Factory   ABORT  ", "abort", ""],
  ["      /factory run", "run", ""],
  ["\ufeff/factory\u00a0status.", "status", ""],
  ["/factory", "help", ""],
  ["/factory steer use tabs\r\nand keep the API", "steer", "use tabs\nand keep the API"],
  ["/factory steer: use tabs", "steer", "use tabs"],
  ["/factory steer\n\n```ts\n/factory abort\n```", "steer", "```ts\n/factory abort\n```"],
  ["/factory steer first\n---\nsecond", "steer", "first\n---\nsecond"],
  ["> the parser\n\n/factory steer leave this alone", "steer", "> the parser\n\nleave this alone"],
  ["Use PostgreSQL.\n  /factory run", "run", "Use PostgreSQL."],
])("%j is a command", (body, name, text) => {
  expect(readCommand(body)).toEqual({ name, text });
});

test.each([
  "> /factory abort",
  "> He said:\n/factory abort",
  "```\n/factory abort\n```",
  "~~~\n/factory abort",
  "Try\n\n    /factory abort",
  "`/factory abort`",
  "``a\n/factory abort``",
  "<!--\n/factory abort\n-->",
  "- first\n  /factory abort",
  "Say /factory abort to stop.",
  "/factory/src/main.ts is broken",
  "/factorying",
])("%j is not", (body) => {
  expect(readCommand(body)).toBeUndefined();
  expect(withoutCommand(body)).toBe(body);
});

test.each([
  ["/factory abrot", { code: "command_unknown", detail: expect.stringContaining('"/factory abort"') }],
  ["/factory steer  ", { code: "steer_empty" }],
  ["/factory abort\n/factory run", { code: "commands_several" }],
])("%j is asked about", (body, problem) => {
  expect(readCommand(body)).toEqual({ name: "unclear", problem });
});

test("what is said beside a command still reaches the agent, and a steer does not reach it twice", () => {
  expect(withoutCommand("Use PostgreSQL.\n\n/factory run")).toBe("Use PostgreSQL.");
  expect(withoutCommand("/factory steer use tabs")).toBe("");
});
