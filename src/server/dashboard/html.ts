import { liquidWith } from "../../text/liquid.ts";
import { packaged } from "../../text/packaged.ts";
import { cut } from "../../text/quote.ts";
import type { Page } from "./sources.ts";

const compact = { notation: "compact", maximumFractionDigits: 1 } as const;

const liquid = liquidWith({
  root: packaged("templates", "dashboard"),
  extname: ".html",
  cache: true,
  outputEscape: "escape",
  strictFilters: true,
  jsTruthy: true,
});
liquid.registerFilter("cut", cut);
liquid.registerFilter("number", (value: number) => value.toLocaleString("en"));
liquid.registerFilter("compact", (value: number) => value.toLocaleString("en", compact));
liquid.registerFilter("duration", duration);
liquid.registerFilter("ago", (at: number) =>
  Date.now() - at < 60_000 ? "just now" : `${duration(Date.now() - at)} ago`,
);
liquid.registerFilter("utc", (at: number) => `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`);

/** Every value is escaped. Links are relative, so a proxy may serve the pages under a path. */
export function htmlOf({ template, values }: Page, path: string): string {
  const root = "../".repeat(path.split("/").length - 2) || "./";
  return liquid.renderFileSync(template, values, { globals: { root, template } });
}

function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 2 * 3600) return `${Math.floor(seconds / 60)} min`;
  return seconds < 2 * 86_400 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}
