import { printable } from "./table.ts";

/** RFC 4180. Text that a spreadsheet would run as a formula gets an apostrophe first. */
export function csv(rows: (string | number)[][]): string {
  return rows.map((row) => `${row.map(fieldOf).join(",")}\r\n`).join("");
}

function fieldOf(cell: string | number): string {
  if (typeof cell === "number") return `${cell}`;
  // Some spreadsheets split at a semicolon or a tab as well, and what follows is then a cell's start.
  const text = printable(cell).replaceAll(/(?<=^|[;\t\n])(?=\s*[=+\-@＝＋－＠])/g, "'");
  return /[",;\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
