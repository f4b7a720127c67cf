import { Liquid } from "liquidjs";
import { packaged } from "../../text/packaged.ts";
import { cut } from "../../text/quote.ts";
import type { Page } from "./sources.ts";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

const liquid = new Liquid({
  root: packaged("templates", "dashboard"),
  extname: ".html",
  cache: true,
  outputEscape: "escape",
  strictFilters: true,
  jsTruthy: true,
});
liquid.registerFilter("cut", cut);
liquid.registerFilter("number", (value: number) => value.toLocaleString("en"));
liquid.registerFilter("compact", (value: number) => compact.format(value));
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
