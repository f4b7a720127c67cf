import { printable } from "./table.ts";

/** Where a command's answer goes. */
export interface Output {
  /** Resolves once the text has left the process, with false if nobody reads any more. */
  write(text: string): Promise<boolean>;
  /** For what is no part of the answer. */
  warn(text: string): void;
}

export const terminal: Output = {
  write: (text) => new Promise((done) => process.stdout.write(text, (error) => done(!error))),
  warn: (text) => console.error(printable(text)),
};

export async function print(output: Output, text: string): Promise<void> {
  await output.write(`${printable(text)}\n`);
}

export async function printJson(output: Output, value: unknown): Promise<void> {
  await output.write(jsonLine(value));
}

/** JSON leaves as they are some characters that a terminal obeys, or that a reader takes for a line's end. */
export function jsonLine(value: unknown): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `${JSON.stringify(value).replaceAll(/[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu, escaped)}\n`;
}

/** In UTC, to the second. */
export function timeOf(at: number): string {
  return `${new Date(at).toISOString().slice(0, 19)}Z`;
}

/** Not `Intl`, which takes longer to start than this takes for thousands of rows. */
export function grouped(count: number): string {
  return `${count}`.replaceAll(/\B(?=(?:\d{3})+$)/g, ",");
}

export function counted(count: number, noun: string): string {
  return `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;
}
