const joiningScripts = [
  ...["Arabic", "Syriac", "Nko", "Mongolian", "Devanagari", "Bengali", "Gurmukhi", "Gujarati", "Oriya", "Tamil"],
  ...["Telugu", "Kannada", "Malayalam", "Sinhala", "Myanmar", "Khmer", "Tibetan"],
].map((script) => String.raw`\p{scx=${script}}`);

/** Each depends on a visible neighbour, so no run of them can spell anything. */
const needed = [
  String.raw`\p{RGI_Emoji_Tag_Sequence}`,
  String.raw`(?<=\p{Extended_Pictographic})[\ufe0e\ufe0f]`,
  String.raw`(?<=[\d#*])\ufe0f(?=\u20e3)`,
  String.raw`(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})`,
  String.raw`(?<=[[${joiningScripts.join("")}]--\p{DI}])[\u200c\u200d]`,
  String.raw`(?<=[\p{sc=Mongolian}--\p{DI}])[\u180b-\u180f]`,
  String.raw`(?<=\p{sc=Han})\p{Variation_Selector}`,
];

const unseen = String.raw`[[\p{DI}\p{Cc}\ufff9-\ufffb]--[\t\n\r]]`;

const neededOrUnseen = new RegExp(`(${needed.join("|")})|${unseen}`, "gv");

/** Drops the characters that show nothing or turn the text's direction, but for those that emoji and scripts need. */
export function withoutInvisible(text: string): string {
  return text.replaceAll(neededOrUnseen, "$1");
}
