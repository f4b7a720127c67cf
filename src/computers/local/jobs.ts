import type { Readable, Writable } from "node:stream";
import { z } from "zod";
import type { Exit } from "../computer.ts";
import { splitLines } from "../split-lines.ts";
import type { Launch, Order, Report } from "./launcher.ts";

/** A command that the launcher is running. */
interface Job {
  /** Never rejects. The code is null if the sandbox ended first. */
  ended: Promise<Exit>;
  kill(): void;
}

/** The launcher lives beside the agent, so what it says is checked like any other input. */
const ReportLine: z.ZodType<Report> = z.discriminatedUnion("event", [
  z.object({ id: z.number(), event: z.literal("started") }),
  z.object({ id: z.number(), event: z.literal("failed"), reason: z.string() }),
  z.object({ id: z.number(), event: z.literal("ended"), code: z.number().nullable(), output: z.string() }),
]);

/** How long the launcher may take to start or kill a command. */
const patienceMs = 10_000;

/** The host's side of the conversation with a launcher. One that falls silent or talks nonsense loses its sandbox. */
export class Jobs {
  readonly #orders: Writable;
  readonly #endSandbox: () => void;
  /** Who waits for each job's first report, and for its last. */
  readonly #answers = new Map<number, (report: Report) => void>();
  readonly #endings = new Map<number, (report: Report) => void>();
  #lastId = 0;
  #over = false;

  constructor(orders: Writable, reports: Readable, endSandbox: () => void) {
    this.#orders = orders;
    this.#endSandbox = endSandbox;
    orders.on("error", endSandbox);
    this.#follow(reports).catch(endSandbox);
  }

  /** Whether the launcher is gone. The rest of its sandbox can outlast it for a moment. */
  get over(): boolean {
    return this.#over;
  }

  /** Resolves once the command has started. */
  async launch(launch: Launch): Promise<Job> {
    if (this.#over) throw new Error("The computer could not start a command: its sandbox ended");
    const id = ++this.#lastId;
    const answer = new Promise<Report>((resolve) => this.#answers.set(id, resolve));
    const ended = new Promise<Report>((resolve) => this.#endings.set(id, resolve)).then(exitOf);
    this.#order({ id, launch }, answer);

    const report = await answer;
    if (report.event === "failed") throw new Error(`The computer could not start a command: ${report.reason}`);
    return { ended, kill: () => this.#order({ id, kill: true }, ended) };
  }

  #order(order: Order, obeyed: Promise<unknown>): void {
    const timer = setTimeout(this.#endSandbox, patienceMs);
    void obeyed.then(() => clearTimeout(timer));
    this.#orders.write(`${JSON.stringify(order)}\n`);
  }

  async #follow(reports: Readable): Promise<void> {
    try {
      for await (const line of splitLines(reports, 0)) this.#hear(ReportLine.parse(JSON.parse(line.text)));
    } finally {
      this.#over = true;
      for (const id of this.#endings.keys()) this.#hear({ id, event: "failed", reason: "its sandbox ended" });
    }
  }

  #hear(report: Report): void {
    this.#answers.get(report.id)?.(report);
    this.#answers.delete(report.id);
    if (report.event === "started") return;
    this.#endings.get(report.id)?.(report);
    this.#endings.delete(report.id);
  }
}

function exitOf(report: Report): Exit {
  return report.event === "ended" ? { code: report.code, output: report.output } : { code: null, output: "" };
}
