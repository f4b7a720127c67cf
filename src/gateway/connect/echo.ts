const entities: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "'": "&apos;" };

/**
 * What stands between two characters: nothing, or UTF-16's zero byte. Each gets a pattern of its own, since with an
 * optional byte after every character, V8 takes seconds to compile a JWT's, or runs out of stack.
 */
const gaps: string[] = ["", "\\0"];

/**
 * Matches a secret as a server may repeat it: escaped for JSON, HTML or an address, in any case, or in UTF-16.
 * Each character is taken by itself, since no two encoders escape the same ones.
 */
export function echoOf(secrets: readonly string[]): RegExp {
  const unpadded = new Set(secrets.map((secret) => secret.replace(/==?$/, "")));
  const patterns = [...unpadded].flatMap((secret) => gaps.map((gap) => patternOf(secret, gap)));
  return new RegExp(`(?:${patterns.join("|")})\\0?`, "gi");
}

function patternOf(secret: string, gap: string): string {
  return [...secret].map((character) => spellingsOf(character, gap)).join(gap);
}

function spellingsOf(character: string, gap: string): string {
  const literal = (text: string): string => [...text].map((one) => `\\x${one.charCodeAt(0).toString(16)}`).join(gap);
  if (/[a-z\d]/i.test(character)) return literal(character);
  const code = character.charCodeAt(0);
  const hex = code.toString(16);
  const escapes = [`\\${character}`, `\\u00${hex}`, `%25${hex}`, `%${hex}`, `&#x${hex};`, `&#${code};`, `&#0${code};`];
  return `(?:${[...escapes, entities[character] ?? [], character].flat().map(literal).join("|")})`;
}
