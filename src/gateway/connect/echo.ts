const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/** V8 runs out of stack over the pattern of a whole JWT. */
const longestPiece = 500;

/**
 * Matches a secret as a server may repeat it: escaped for JSON, HTML or an address, in any case, or in UTF-16.
 * Each character is taken by itself, since no two encoders escape the same ones.
 */
export function echoOf(secrets: readonly string[]): RegExp {
  const unpadded = new Set(secrets.map((secret) => secret.replace(/==?$/, "")));
  const patterns = [...unpadded].flatMap(piecesOf).map((piece) => [...piece].map(spellingsOf).join(""));
  return new RegExp(`(?:${patterns.join("|")})+`, "gi");
}

/** Of like length, so that none is short enough to occur by chance. */
function piecesOf(secret: string): string[] {
  const count = Math.ceil(secret.length / longestPiece);
  const cut = (index: number): number => Math.round((index * secret.length) / count);
  return Array.from({ length: count }, (_, index) => secret.slice(cut(index), cut(index + 1)));
}

function spellingsOf(character: string): string {
  if (/[a-z\d]/i.test(character)) return literal(character);
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  const escapes = [`\\${character}`, `\\u00${hex}`, `%25${hex}`, `%${hex}`, `&#x${hex};`, `&#${code};`, `&#0${code};`];
  return `(?:${[...escapes, entities[character] ?? [], character].flat().map(literal).join("|")})`;
}

/** UTF-16 puts a zero byte beside each character. */
function literal(text: string): string {
  return [...text].map((character) => `\\x${character.charCodeAt(0).toString(16)}\\0?`).join("");
}
