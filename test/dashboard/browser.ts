import { execaSync } from "execa";
import { chromium } from "playwright-core";
import { onTestFinished } from "vitest";

const offline = ["--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

/** A page in the system's Chromium. `mishaps` gathers errors, dialogs, and requests that leave `origin`. */
export async function openBrowser(origin: string, password?: string) {
  const executablePath = execaSync("sh", ["-c", "command -v chromium || command -v chromium-browser"]).stdout;
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--no-first-run", ...offline] });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({
    baseURL: origin,
    viewport: { width: 1200, height: 700 },
    httpCredentials: password ? { username: "admin", password } : undefined,
  });

  const mishaps: string[] = [];
  page.on("console", (message) => message.type() === "error" && mishaps.push(message.text()));
  page.on("pageerror", (error) => mishaps.push(error.message));
  page.on("dialog", (dialog) => mishaps.push(`dialog: ${dialog.message()}`));
  page.on("request", (request) => request.url().startsWith(origin) || mishaps.push(request.url()));
  return { page, mishaps };
}
