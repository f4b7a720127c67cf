import type { Readable, Writable } from "node:stream";
import { z } from "zod";
import type { Exit } from "../computer.ts";
import { splitLines } from "../split-lines.ts";
import type { Launch, Order, Report } from "./launcher.ts";

/** A command that the launcher is running. */
export interface Job {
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

/** The host's side of the conversation with a launcher. */
export class Jobs {
  readonly #orders: Writable;
  readonly #listeners = new Map<number, (report: Report) => void>();
  #lastId = 0;
  #over = false;

  constructor(orders: Writable) {
    this.#orders = orders;
    // A launcher that has died is noticed when its reports end.
    orders.on("error", () => {});
  }

  /** Resolves once the command has started. */
  launch(launch: Launch): Promise<Job> {
    const id = ++this.#lastId;
    return new Promise((started, failed) => {
      if (this.#over) throw new Error("The computer's sandbox ended before the command could start.");
      const ended = new Promise<Exit>((end) => {
        this.#listeners.set(id, (report) => {
          if (report.event === "started") return started(job);
          this.#listeners.delete(id);
          if (report.event === "failed") failed(new Error(`The computer could not start a command: ${report.reason}`));
          end(report.event === "ended" ? { code: report.code, output: report.output } : { code: null, output: "" });
        });
      });
      const job: Job = { ended, kill: () => this.#order({ id, kill: true }) };
      this.#order({ id, launch });
    });
  }

  /** Passes on reports until they end or stop making sense, and then ends every job. */
  async follow(reports: Readable): Promise<void> {
    try {
      for await (const line of splitLines(reports, 0)) {
        const report = ReportLine.parse(JSON.parse(line.text));
        this.#listeners.get(report.id)?.(report);
      }
    } finally {
      this.#over = true;
      for (const [id, listener] of this.#listeners) listener({ id, event: "failed", reason: "its sandbox ended" });
    }
  }

  #order(order: Order): void {
    this.#orders.write(`${JSON.stringify(order)}\n`);
  }
}
