import type { Nodes } from "mdast";
import { parseBlocks } from "./blocks.ts";
import { InlineScan, type Patch } from "./hidden-inline.ts";
import { withoutInvisible } from "./invisible.ts";

interface Block {
  kind: "code" | "html" | "definition" | "prose";
  start: number;
  source: string;
}

const mostMarks = 5000;

/** A fence at the margin, up to its end. An HTML comment comes first, since a fence inside one is not code. */
const fenceOrComment = /<!--.*?(?:-->|(?!.))|^(`{3,}(?=[^`\n]*$)|~{3,}(?!~)).*?(?:^ {0,3}\1[`~]*[ \t]*$|(?!.))/gms;
/** GitHub shows nothing of a fence's first line but the colours of its language. */
const afterLanguage = /^((?:`{3,}|~{3,})(?![`~])[ \t]*\S*)(.*)/;
const definition = /^\[((?:[^\]\\]|\\.)*)\]:[\s>]*(<[^>]*>|\S*)/s;
const reference = /\[([^[\]]+)\](?!:)/g;
const footnote = /^[ \t>]*\[(\^[^[\]\n]+)\]:/gm;
const lineOfDefinition = /^[ \t>*+-]*\[[^[\]\n]+\]:.*/gm;

/** Markdown without what GitHub hides from its reader. Code stays exactly as it is. */
export function withoutHidden(markdown: string): string {
  const text = markdown.replace(/^\ufeff+/, "");
  if (!/[<[`~]|&#/.test(text) && withoutInvisible(text) === text) return text;

  let shown = "";
  let done = 0;
  for (const { start, end, text: replacement } of patchesOf(text)) {
    if (start < done) continue;
    shown += withoutInvisible(text.slice(done, start) + (replacement ?? ""));
    if (replacement === undefined) shown += text.slice(start, end);
    done = end;
  }
  return shown + withoutInvisible(text.slice(done));
}

function patchesOf(text: string): Patch[] {
  const blocks = parsedBlocks(text) ?? roughBlocks(text);
  const prose = blocks.filter(({ kind }) => kind === "prose");
  const wanted = new Set(
    prose.flatMap(({ source }) => [...source.matchAll(reference)].map(([, label]) => keyOf(label))),
  );
  const defined = new Set(blocks.filter(({ kind }) => kind === "definition").map(({ source }) => labelOf(source)));

  function within({ kind, source }: Block): Patch[] {
    if (kind === "code") return inCode(source);
    // Only the first definition of a label counts.
    if (kind === "definition") return [inDefinition(source, wanted.delete(labelOf(source)))];
    const unused = [...source.matchAll(footnote)].find(([, label]) => !wanted.has(keyOf(label)));
    const scan = new InlineScan(source.slice(0, unused?.index), kind === "html", (label) => defined.has(keyOf(label)));
    return [...scan.patches(), ...(unused ? [{ start: unused.index, end: source.length, text: "" }] : [])];
  }

  return blocks.flatMap((block) =>
    within(block).map(({ start, end, text }) => ({ start: block.start + start, end: block.start + end, text })),
  );
}

/** The parser's time grows with the square of the number of these marks, even where it does not read them. */
function hasFewMarks(text: string): boolean {
  return (text.match(/[!&*<[\\\]_`]/g)?.length ?? 0) <= mostMarks;
}

function inCode(source: string): Patch[] {
  const [line = "", opening = ""] = afterLanguage.exec(source) ?? [];
  return [
    { start: 0, end: line.length, text: opening },
    { start: line.length, end: source.length },
  ];
}

function inDefinition(source: string, isUsed: boolean): Patch {
  const [, label, url] = definition.exec(source) ?? [];
  return { start: 0, end: source.length, text: isUsed ? `[${label}]: ${url}` : "" };
}

function parsedBlocks(text: string): Block[] | undefined {
  function blocksOf(node: Nodes, quoted: boolean): Block[] {
    const start = node.position?.start.offset ?? 0;
    const source = text.slice(start, node.position?.end.offset);
    if (node.type === "code" || node.type === "definition") return [{ kind: node.type, start, source }];
    if (node.type === "html" || node.type === "paragraph" || node.type === "heading") {
      // The mark of a quote must not pass for the end of a tag.
      const unquoted = quoted ? source.replaceAll(/^[ \t>]+/gm, (marks) => " ".repeat(marks.length)) : source;
      return [{ kind: node.type === "html" ? "html" : "prose", start, source: unquoted }];
    }
    const children: Nodes[] = "children" in node ? node.children : [];
    return children.flatMap((child) => blocksOf(child, quoted || node.type === "blockquote"));
  }
  const root = hasFewMarks(text) ? parseBlocks(text) : undefined;
  return root && blocksOf(root, false);
}

/** For a text that would take the parser too long. It knows only the fences at the margin, and so removes more. */
function roughBlocks(text: string): Block[] {
  const marked = [...text.matchAll(fenceOrComment)].map(
    ({ 0: source, 1: fence, index }): Block => ({ kind: fence ? "code" : "html", start: index, source }),
  );
  return withGaps(text, marked, (gap) => {
    const definitions = [...gap.matchAll(lineOfDefinition)];
    const found = definitions.map(({ 0: source, index }): Block => ({ kind: "definition", start: index, source }));
    return withGaps(gap, found, paragraphsOf);
  });
}

function paragraphsOf(text: string): Block[] {
  const paragraphs = [...text.matchAll(/\S.*?(?=\n[ \t\r]*\n|$)/gs)];
  return paragraphs.map(({ 0: source, index }) => ({ kind: "prose", start: index, source }));
}

/** The blocks, and between them those that `read` finds. */
function withGaps(text: string, blocks: Block[], read: (gap: string) => Block[]): Block[] {
  return [...blocks, undefined].flatMap((block, index) => {
    const before = blocks[index - 1];
    const from = before ? before.start + before.source.length : 0;
    const found = read(text.slice(from, block?.start)).map((one) => ({ ...one, start: from + one.start }));
    return block ? [...found, block] : found;
  });
}

function labelOf(source: string): string {
  return keyOf(definition.exec(source)?.[1]);
}

function keyOf(label = ""): string {
  return label.trim().replaceAll(/\s+/g, " ").toLowerCase();
}
