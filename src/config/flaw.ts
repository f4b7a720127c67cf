/** A mistake in one of a repository's files. */
export interface Flaw {
  file: string;
  line: number;
  message: string;
}

/** The text with no byte-order mark, and with Unix line ends. */
export function tidy(text: string): string {
  return text.replace(/^\ufeff/, "").replaceAll(/\r\n?/g, "\n");
}

export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}
