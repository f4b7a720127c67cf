import { bareStart } from "./bare-codex.ts";
import type { Figure, Sample } from "./measurement.ts";

/** A Markdown table: the medians of the warm rounds, then the cold round's figures. */
export function report(figures: Figure[], cold: Sample, warm: Sample[]): string {
  return table([
    ["Figure", "Median", "Range", "× bare Codex", "Target"],
    ...figures.map((figure) => [figure.name, ...cells(figure, warm)]),
    ...figures.map(({ name }) => [`cold: ${name}`, ...cells({ name }, [cold])]),
  ]);
}

function cells({ name, target }: Figure, rounds: Sample[]): string[] {
  const times = timesOf(name, rounds);
  const ms = median(times);
  const ratio = ms / median(timesOf(bareStart, rounds));
  const range = times.length > 1 ? `${Math.min(...times).toFixed()} to ${Math.max(...times).toFixed()} ms` : "";
  return [`${ms.toFixed()} ms`, range, ratio.toFixed(2), verdict(target, ms, ratio)];
}

function verdict(target: Figure["target"], ms: number, ratio: number): string {
  if (!target) return "";
  const [goal, met] =
    "ms" in target ? [`${target.ms} ms`, ms <= target.ms] : [`${target.times} ×`, ratio <= target.times];
  return judge(goal, met);
}

export function judge(goal: string, met: boolean): string {
  return `${goal}: ${met ? "met" : "MISSED"}`;
}

function timesOf(name: string, rounds: Sample[]): number[] {
  return rounds.map((round) => round[name] ?? Number.NaN);
}

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)] ?? Number.NaN;
}

export function table([head = [], ...body]: string[][]): string {
  const widths = head.map((_, column) => Math.max(...[head, ...body].map((row) => row[column]?.length ?? 0)));
  const line = (row: string[]): string =>
    `| ${widths.map((width, column) => row[column]?.padEnd(width)).join(" | ")} |`;
  return [head, widths.map((width) => "-".repeat(width)), ...body].map(line).join("\n");
}
