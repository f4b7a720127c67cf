import type { Figure, Measurement, Sample, Size } from "./measurement.ts";

/** One size's rounds. */
export interface Taken {
  first?: Sample;
  atOnce: Sample[];
  delayed: Sample[];
}

/** A Markdown table, with a row for each figure and size. */
export function report({ figures, inputs }: Measurement, taken: Partial<Record<Size, Taken>>, delayMs: number): string {
  function row({ name, unit = "ms", baseline, targets }: Figure, size: Size): string[][] {
    const { first, atOnce, delayed } = taken[size];
    const medianOf = (figure: string, of = size): number => median(taken[of]?.atOnce ?? [], figure);
    const value = medianOf(name);
    if (Number.isNaN(value)) return [];
    const show = (amount = Number.NaN): string =>
      Number.isNaN(amount) ? "" : `${Number(amount.toFixed(amount < 10 ? 2 : 0))} ${unit}`.trim();
    const withRatio = (rounds: Sample[]): string => {
      const ratio = baseline ? median(rounds, name) / median(rounds, baseline) : Number.NaN;
      return `${show(median(rounds, name))}${Number.isNaN(ratio) ? "" : ` (${ratio.toFixed(2)} ×)`}`;
    };
    const target = targets?.[size];
    const verdict = target ? `${target.says}: ${target.holds(value, medianOf) ? "met" : "MISSED"}` : "";
    return [[name, size, withRatio(atOnce), withRatio(delayed), show(first?.[name]), verdict]];
  }

  const sizes = Object.keys(taken) as Size[];
  const head = ["Figure", "Input", "Median", `With ${delayMs} ms`, "First", "Target"];
  const rows = figures.flatMap((figure) => sizes.flatMap((size) => row(figure, size)));
  return `${sizes.map((size) => `${size}: ${inputs[size]}`).join("\n")}\n\n${table([head, ...rows])}`;
}

function median(rounds: Sample[], figure: string): number {
  const values = rounds.flatMap((round) => round[figure] ?? []).sort((a, b) => a - b);
  return values[values.length >> 1] ?? Number.NaN;
}

export function table([head = [], ...body]: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string =>
    `| ${widths.map((width, column) => row[column]?.padEnd(width)).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
}
