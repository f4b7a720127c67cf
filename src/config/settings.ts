import { closest } from "fastest-levenshtein";
import { type Document, isAlias, isMap, isNode, isScalar, parseDocument, visit } from "yaml";
import { z } from "zod";
import { Settings, settingsPath } from "../core/settings.ts";
import type { SettingsSeen } from "../core/snapshot.ts";
import { keepEnvAsTyped } from "./env-as-typed.ts";
import { type Flaw, lineAt, tidy } from "./flaw.ts";
import { flawsOfHooks } from "./hooks.ts";
import { readOwnWords } from "./own-words.ts";
import { plainMessage } from "./plain-message.ts";

export const maxSettingsBytes = 100_000;

const mostFlaws = 20;

interface Slip {
  offset: number;
  message: string;
}

/**
 * A repository's settings, or every flaw in them with its line. No file, or an empty one, gives the defaults.
 * `files` are those in `.github/factory/`, by their paths in it.
 */
export function readSettings(text: string, files: Record<string, string> = {}): SettingsSeen {
  const source = tidy(text);
  const { settings, slips } = parse(source);
  const own = readOwnWords(files);
  if (settings && slips.length + own.flaws.length === 0) return { settings: { ...settings, ...own.words } };

  const flaws = [...(slips.length > 0 ? slipsOfPasting(source) : []), ...slips]
    .toSorted((one, other) => one.offset - other.offset)
    .slice(0, mostFlaws)
    .map(({ offset, message }): Flaw => ({ file: settingsPath, line: lineAt(source, offset), message }));
  const lines = [...flaws, ...own.flaws.slice(0, mostFlaws)].map(({ file, line, message }) =>
    `${file}:${line}: ${message}`.slice(0, 500),
  );
  return { problem: { code: "settings_invalid", detail: lines.join("\n") } };
}

function parse(source: string): { settings?: Settings; slips: Slip[] } {
  if (source.includes("\0")) return { slips: [{ offset: 0, message: "The file must be saved as UTF-8." }] };
  try {
    const document = parseDocument(source, { prettyErrors: false, logLevel: "error", uniqueKeys: false });
    const slips = slipsOfSyntax(document);
    if (slips.length > 0) return { slips };
    keepEnvAsTyped(document);
    const { data, error } = Settings.safeParse(document.toJS({ reviver: dropEmpty }) ?? {}, { error: plainMessage });
    if (error) return { slips: error.issues.flatMap((issue) => explain(document, issue)) };
    const flaws = flawsOfHooks(data.hooks).map(({ path, message }) => ({ path: ["hooks", ...path], message }));
    return { settings: data, slips: flaws.map((flaw) => slipAt(document, flaw)) };
  } catch (error) {
    // An alias that expands without end, or nesting deeper than the call stack.
    return { slips: [{ offset: 0, message: error instanceof Error ? error.message : String(error) }] };
  }
}

/** What copying from a page leaves behind. The parser's own messages for these point elsewhere. */
function slipsOfPasting(source: string): Slip[] {
  return [
    { offset: source.search(/^```/m), message: "Remove the Markdown code fence." },
    { offset: source.search(/(?:^ *-?|:)\u00a0/m), message: "Replace the no-break spaces with plain ones." },
  ].filter(({ offset }) => offset >= 0);
}

/** The parser's own ways to find repeated keys and unknown aliases take quadratic time. */
function slipsOfSyntax(document: Document): Slip[] {
  const slips: Slip[] = document.errors.map(({ pos, message }) => ({ offset: pos[0], message }));
  const anchors = new Set<string | undefined>();
  visit(document, (_, node): void => {
    if (isNode(node) && !isAlias(node)) anchors.add(node.anchor);
  });
  visit(document, {
    Map(_, { items }): void {
      const seen = new Set<unknown>();
      for (const { value, range } of items.map(({ key }) => key).filter(isScalar)) {
        if (seen.has(value)) slips.push({ offset: range?.[0] ?? 0, message: "Map keys must be unique" });
        seen.add(value);
      }
    },
    Alias(_, alias): void {
      if (anchors.has(alias.source)) return;
      slips.push({ offset: alias.range?.[0] ?? 0, message: "A value that begins with * needs quotes around it." });
    },
    // YAML would drop the ! of `! grep TODO`, and the check would mean its opposite.
    Scalar(_, { tag, range }): void {
      if (!tag?.startsWith("!")) return;
      slips.push({ offset: range?.[0] ?? 0, message: "A value that begins with ! needs quotes around it." });
    },
  });
  return slips;
}

/** A key whose entries were all commented out is as good as absent. */
function dropEmpty(_key: unknown, value: unknown): unknown {
  return value ?? undefined;
}

function explain(document: Document, issue: z.core.$ZodIssue): Slip[] {
  if (issue.code !== "unrecognized_keys") return [slipAt(document, issue)];
  const known = keysAt(Settings, issue.path);
  return issue.keys.slice(0, mostFlaws).map((key) => ({
    offset: offsetOf(document, [...issue.path, key]),
    message: `"${key}" is not a setting. Did you mean "${closest(key, known)}"?`,
  }));
}

function slipAt(document: Document, { path, message }: { path: PropertyKey[]; message: string }): Slip {
  return { offset: offsetOf(document, path), message: `${path.join(".") || "The file"}: ${message}` };
}

/** Where the last key of the path is written, or else the nearest thing around it. */
function offsetOf(document: Document, path: PropertyKey[]): number {
  if (path.length === 0) return 0;
  const parent = document.getIn(path.slice(0, -1), true);
  const key = isMap(parent) && parent.items.find(({ key }) => isScalar(key) && `${key.value}` === path.at(-1))?.key;
  const node = key || document.getIn(path, true);
  return isNode(node) && node.range ? node.range[0] : offsetOf(document, path.slice(0, -1));
}

function keysAt(schema: z.core.$ZodType, path: PropertyKey[]): string[] {
  const [step, ...rest] = path;
  if (schema instanceof z.ZodArray) return keysAt(schema.element, rest);
  if (schema instanceof z.ZodObject)
    return step === undefined ? Object.keys(schema.shape) : keysAt(schema.shape[String(step)], rest);
  const { def } = schema._zod;
  return "innerType" in def ? keysAt(def.innerType as z.core.$ZodType, path) : [];
}
