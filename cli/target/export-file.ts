import { createHash } from "node:crypto";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { Fault } from "../../src/core/problem.ts";
import { Part } from "../../src/ledger/archive.ts";
import { jsonLine } from "../output.ts";

// An export is a header, one line of JSON for each part, and a line with the digest of those parts.
const header: string = jsonLine({ kind: "factory-export", format: 1 });

export async function* writeExport(parts: AsyncIterable<Part>): AsyncGenerator<string> {
  const digest = createHash("sha256");
  yield header;
  for await (const part of parts) {
    const line = jsonLine(part);
    digest.update(line);
    yield line;
  }
  yield endOf(digest.digest("hex"));
}

/** Throws, after the parts that it could read, if the export is not whole. */
export async function* readExport(input: Readable): AsyncGenerator<Part> {
  const digest = createHash("sha256");
  let place: "start" | "parts" | "end" = "start";
  let number = 0;
  for await (const text of createInterface({ input, crlfDelay: Infinity })) {
    number++;
    // Trimming also takes off a byte order mark.
    const line = `${text.trim()}\n`;
    if (line === "\n") continue;
    if (place === "end") throw invalid(`Line ${number} comes after its end.`);
    if (place === "start") {
      if (line !== header) throw invalid("It does not begin as an export does.");
      place = "parts";
    } else if (line.startsWith('{"kind":"end"')) {
      if (line !== endOf(digest.digest("hex"))) throw invalid("Its digest is wrong: a line was changed or removed.");
      place = "end";
    } else {
      digest.update(line);
      yield partOf(line, number);
    }
  }
  if (place !== "end") throw invalid(place === "start" ? "It is empty." : "It was cut short.");
}

function partOf(line: string, number: number): Part {
  try {
    return Part.parse(JSON.parse(line));
  } catch {
    throw invalid(`Line ${number} cannot be read.`);
  }
}

function endOf(sha256: string): string {
  return jsonLine({ kind: "end", sha256 });
}

function invalid(detail: string): Fault {
  return new Fault("export_invalid", detail);
}
