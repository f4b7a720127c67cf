/** Invisible, and enough to stop GitHub from seeing a mention or a keyword. */
const joiner = "\u2060";

const keyword = String.raw`\b(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)`;
/** No repository's name, with its owner's, is longer than 140. */
const reference = String.raw`[\w./-]{0,140}#\d|gh-\d|https?:`;

/** A link may follow the end of a run of text, so a keyword counts there too. */
const closingInProse = new RegExp(String.raw`${keyword}(?=[\s:]*(?:$|${reference}))`, "gi");
const closingInSource = new RegExp(String.raw`${keyword}(?=[\s:]+(?:${reference}))`, "gi");
const mention = /(?<![a-z\d])@(?=\w)/gi;
const marker = /(?<=<!-- )factory:/g;

/** Each takes the start of a line, up to the first character of what acts there. Other Apps take commands too. */
const command = /^[\p{Zs}\p{Cf}\t\v\f]*\/(?=[\w-]+(?![\w/.-]))/gmu;
const footer =
  /^[\p{Zs}\p{Cf}\t\v\f]*(?=refs:?(?:[\s,&]|and)*#\d|factory-attempt:|co-authored-by:|this reverts commit)./gimu;

/** For text as GitHub renders it. */
export function defuseProse(text: string): string {
  return text.replaceAll(mention, split).replaceAll(closingInProse, split).replaceAll(command, `$&${joiner}`);
}

/** For what acts even inside code: Factory reads markers from the source, and a squash merge can make it a commit message. */
export function defuseSource(markdown: string): string {
  return markdown.replaceAll(marker, split).replaceAll(closingInSource, split);
}

/** Apart from `defuseSource`, since a repository's own template may show a footer for people to copy. */
export function defuseFooters(markdown: string): string {
  return markdown.replaceAll(footer, `$&${joiner}`);
}

function split(word: string): string {
  return `${word[0]}${joiner}${word.slice(1)}`;
}
