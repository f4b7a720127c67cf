import { explain } from "../../core/problem.ts";
import type { Stage } from "../../core/stage.ts";
import type { Summary } from "../../core/summary.ts";
import type { Page } from "./sources.ts";

const rowsOnPage = 50;
const stages: Stage[] = ["working", "held", "waiting", "ready", "merged", "stopped", "new"];

/** One page of the targets that match the query's words (`q`) and `stage`. */
export function boardPage(all: Summary[], query: Record<string, string | undefined>): Page {
  const q = query.q?.trim() ?? "";
  const stage = stages.find((one) => one === query.stage?.toLowerCase()) ?? "";
  const found = matching(all, q).map(asShown);
  const rows = stage ? found.filter((row) => row.stage === stage) : found;
  const pages = Math.max(1, Math.ceil(rows.length / rowsOnPage));
  const page = Math.min(pages, Math.max(1, Math.floor(Number(query.page)) || 1));
  const link = (changes: Record<string, string>): string =>
    `?${new URLSearchParams(Object.entries({ q, stage, ...changes }).filter(([, value]) => value))}`;

  const tabs = ["", ...stages].map((name) => ({
    name: name || "all",
    count: name ? found.filter((row) => row.stage === name).length : found.length,
    link: link({ stage: name }),
    current: name === stage,
  }));
  const values = {
    q,
    stage,
    tabs: tabs.filter(({ name, count }) => name !== "new" || count > 0),
    rows: rows
      .slice((page - 1) * rowsOnPage, page * rowsOnPage)
      .map((row) => ({ ...row, cause: row.problems[0] && explain(row.problems[0]).cause })),
    none: all.length === 0,
    page,
    pages,
    newer: page > 1 && link({ page: `${page - 1}` }),
    older: page < pages && link({ page: `${page + 1}` }),
  };
  return { template: "board", values };
}

/** A plan or an investigation is work too, though it needs no run. */
export function asShown(summary: Summary): Summary {
  return summary.inquiry && summary.stage === "new" ? { ...summary, stage: "working" } : summary;
}

function matching(all: Summary[], q: string): Summary[] {
  if (!q) return all;
  const words = q.toLowerCase().split(/\s+/);
  return all.filter(({ repository, number, title, operator }) => {
    const text = `${repository}#${number} ${title} @${operator ?? ""}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}
