import { closest } from "fastest-levenshtein";
import { type Document, isMap, isNode, isScalar, LineCounter, parseDocument, visit } from "yaml";
import { z } from "zod";
import { Settings, settingsPath } from "../core/settings.ts";
import type { SettingsSeen } from "../core/snapshot.ts";

export const maxSettingsBytes = 100_000;

interface Flaw {
  offset: number;
  message: string;
}

/** A repository's settings, or every flaw in them with its line. No file, or an empty one, gives the defaults. */
export function readSettings(text: string, _files: Record<string, string> = {}): SettingsSeen {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false });
  const flaws: Flaw[] = document.errors.map(({ pos, message }) => ({ offset: pos[0], message }));

  visit(document, {
    Alias(_, alias): void {
      if (alias.resolve(document)) return;
      flaws.push({ offset: alias.range?.[0] ?? 0, message: "A value that begins with * needs quotes around it." });
    },
  });

  if (flaws.length === 0) {
    try {
      const { data, error } = Settings.safeParse(document.toJS({ reviver: dropEmpty }) ?? {});
      if (data) return { settings: data };
      flaws.push(...error.issues.flatMap((issue) => explain(document, issue)));
    } catch (error) {
      // An alias that expands without end.
      flaws.push({ offset: 0, message: error instanceof Error ? error.message : String(error) });
    }
  }
  const lines = flaws
    .slice(0, 20)
    .map(({ offset, message }) => `${settingsPath}:${lineCounter.linePos(offset).line}: ${message}`);
  return { problem: { code: "settings_invalid", detail: lines.join("\n") } };
}

/** A key whose entries were all commented out is as good as absent. */
function dropEmpty(_key: unknown, value: unknown): unknown {
  return value ?? undefined;
}

function explain(document: Document, issue: z.core.$ZodIssue): Flaw[] {
  if (issue.code !== "unrecognized_keys") {
    return [
      { offset: offsetOf(document, issue.path), message: `${issue.path.join(".") || "The file"}: ${issue.message}` },
    ];
  }
  const known = keysAt(Settings, issue.path);
  return issue.keys.map((key) => ({
    offset: offsetOf(document, [...issue.path, key]),
    message: `"${key}" is not a setting. Did you mean "${closest(key, known)}"?`,
  }));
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
