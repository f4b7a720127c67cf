/** Others wrote parts of the text, and a terminal obeys control characters. */
export function printable(text: string): string {
  return text.replaceAll(/[^\P{Cc}\n\t]|\p{Bidi_Control}/gu, "");
}

/** Rows in aligned columns, for people. */
export function table(rows: string[][]): string {
  const cells = rows.map((row) => row.map(onOneLine));
  const widths = (cells[0] ?? [])
    .slice(0, -1)
    .map((_, column) => cells.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const lines = cells.map((row) => row.reduce((line, cell, n) => `${line}${cell.padEnd(widths[n] ?? 0)}  `, ""));
  return lines.map((line) => line.trimEnd()).join("\n");
}

/** Most cells are plain, and there can be a hundred thousand. */
function onOneLine(cell: string): string {
  return /[^ -~]| {2}/.test(cell) ? printable(cell).replaceAll(/\s+/g, " ") : cell;
}
