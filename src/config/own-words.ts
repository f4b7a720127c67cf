import { closest } from "fastest-levenshtein";
import { extensions, type OwnWords, ownFolder, placeholder, type Slot, slots } from "../core/own-words.ts";
import { type Flaw, lineAt, tidy } from "./flaw.ts";

const longest = { templates: 4000, prompts: 20_000 };

const paths = [
  ...Object.keys(slots).map((slot) => `templates/${slot}.md`),
  ...extensions.map((extension) => `prompts/${extension}.md`),
];

/** Notes for people, and the likes of `.gitkeep`. */
const ignored = /(?:^|\/)(?:\.|readme(?:\.\w+)?$)/i;

/** A repository's templates and prompts, from its files by their paths in `.github/factory/`. */
export function readOwnWords(files: Record<string, string>): { words: OwnWords; flaws: Flaw[] } {
  const words: OwnWords = {};
  const flaws: Flaw[] = [];
  for (const given of Object.keys(files).toSorted()) {
    if (ignored.test(given)) continue;
    const path = given.toLowerCase();
    const text = tidy(files[given] ?? "").trimEnd();
    const file = `${ownFolder}/${given}`;
    if (!paths.includes(path)) {
      flaws.push({ file, line: 1, message: `Factory reads no such file. Did you mean "${closest(path, paths)}"?` });
      continue;
    }
    const [folder, name] = path.split(/[/.]/) as [keyof OwnWords, string];
    flaws.push(...flawsOf(folder, name, text).map((flaw) => ({ file, ...flaw })));
    if (text) words[folder] = { ...words[folder], [name]: text };
  }
  return { words, flaws };
}

function flawsOf(folder: keyof OwnWords, name: string, text: string): Omit<Flaw, "file">[] {
  if (text.length > longest[folder] || text.includes("\0")) {
    return [{ line: 1, message: `The file must be UTF-8 text of at most ${longest[folder]} characters.` }];
  }
  if (folder === "prompts") return [];
  const variables: readonly string[] = slots[name as Slot];
  const used = new Map([...text.matchAll(placeholder)].map(({ index, 1: variable }) => [index, variable]));
  return [...text.matchAll(/\{[{%]/g)].flatMap(({ index }) => {
    const variable = used.get(index);
    if (variable && variables.includes(variable)) return [];
    const message = variable
      ? `"${variable}" is not a variable here. Did you mean "${closest(variable, variables)}"?`
      : `A template takes only plain variables, such as {{ ${variables[0]} }}, and no tags or filters.`;
    return [{ line: lineAt(text, index), message }];
  });
}
