import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { commandNames } from "../../src/core/command.ts";
import { doneSet, landedAttempts } from "../../src/core/footers.ts";
import { readBlockers } from "../../src/text/blockers.ts";
import { readCommand } from "../../src/text/command.ts";
import { readParents } from "../../src/text/parent.ts";
import { quoteBlock, quoteMarkdown } from "../../src/text/quote.ts";
import { asSaved, holds, textOf } from "./check.ts";

const url = "https://github.com/acme/app";
const markdown = ["\n", "\n", "\n\n", " ", "word", "> ", "- ", "# ", "`", "```", "**", "<!--", "-->", "[", "](x)", "|"];
const references = ["#4", " #12", "other/app#3", `${url}/issues/5`, ", ", ": ", "None"];

const comments = textOf(...markdown, "\n/factory ", "\n/factory abort", "\n/factory steer ", "run");
const bodies = textOf(
  ...markdown,
  ...references,
  "\nBlocked by #4",
  "Blocked by",
  "depends on ",
  "\nPart of #9",
  "Parent",
);
const issues = fc.uniqueArray(fc.integer({ min: 1, max: 999_999_999 }), { minLength: 1 });
const listed = (numbers: number[], between: string) => numbers.map((number) => `#${number}`).join(between);

describe("commands", () => {
  test("a comment reads the same however it was saved", () =>
    holds(comments, (text) => {
      for (const saved of asSaved(text)) expect(readCommand(saved)).toEqual(readCommand(text));
    }));

  test("a command gives back its name and its words, in any case and spacing", () => {
    const words = textOf(...markdown).map((text) => `use ${text}`.trim());
    const space = fc.constantFrom(" ", "\t", "\u00a0", "   ");
    return holds(fc.tuple(fc.constantFrom(...commandNames), fc.boolean(), space, words), ([name, loud, gap, text]) => {
      const call = `/factory${gap}${name}`;
      expect(readCommand(`${loud ? call.toUpperCase() : call}${gap}${text}`)).toEqual({ name, text });
    });
  });

  test("promise 1: no text is a command once it is quoted, fenced or repeated by Factory", () =>
    holds(comments, (text) => {
      const quoted = text.replaceAll(/^/gm, "> ");
      for (const shown of [quoted, quoteBlock(text), quoteMarkdown(text)]) expect(readCommand(shown)).toBeUndefined();
    }));
});

describe("blockers and parents", () => {
  const read = (body: string) => ({ blockers: readBlockers(body, url), parents: readParents(body, url) });

  test("a body reads the same however it was saved", () =>
    holds(bodies, (text) => {
      for (const saved of asSaved(text)) expect(read(saved)).toEqual(read(text));
    }));

  test("what is declared is read back, whatever follows under another heading", () =>
    holds(
      fc.tuple(issues, fc.constantFrom(", ", " and ", "\n- "), textOf(...markdown, "#4")),
      ([all, between, rest]) => {
        const body = `Part of #${all[0]}\n\n## Blocked by\n\n- ${listed(all, between)}\n\n## Notes\n\n${rest}`;
        expect(read(body)).toEqual({ blockers: all.map((number) => `#${number}`), parents: [all[0]] });
      },
    ));

  test("fenced text declares nothing", () =>
    holds(bodies, (text) => expect(read(quoteBlock(text))).toEqual({ blockers: undefined, parents: [] })));
});

describe("footers", () => {
  const commit = (index: number, message: string) => ({ sha: `${index}`.padStart(7, "0").padEnd(40, "a"), message });
  const messages = textOf("\n", " ", "word", "\nRefs #4", "\nrefs: #5", ", #6", ".", "\n\nFactory-Attempt: 1-2-3");

  test("a message reads the same however it was saved", () =>
    holds(messages, (text) => {
      const read = (message: string) => [doneSet([commit(0, message)]), landedAttempts([commit(0, message)])];
      for (const saved of asSaved(`Subject${text}`)) expect(read(saved)).toEqual(read(`Subject${text}`));
    }));

  test("a footer's issues are done after an even number of reverts, each of the one before", () =>
    holds(fc.tuple(issues, fc.nat(6)), ([all, reverts]) => {
      const commits = [commit(0, `Work\n\nRefs ${listed(all, ", ")}`)];
      while (commits.length <= reverts) {
        commits.push(commit(commits.length, `Revert\n\nThis reverts commit ${commits.at(-1)?.sha}.`));
      }
      expect([...doneSet(commits).keys()]).toEqual(reverts % 2 ? [] : all);
    }));

  test("nothing that Factory repeats of an agent's words is a footer", () =>
    holds(messages, (text) => {
      const commits = [commit(0, `Subject\n\n${quoteMarkdown(text)}`)];
      expect([...doneSet(commits).keys(), ...landedAttempts(commits)]).toEqual([]);
    }));
});
