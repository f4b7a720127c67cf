import { createHash } from "node:crypto";
import { createReadStream, createWriteStream } from "node:fs";
import { mkdtempDisposable } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { Fault } from "../../src/core/problem.ts";
import { Part } from "../../src/ledger/archive.ts";
import { format, isNewer, parsed } from "../../src/ledger/chain.ts";
import { jsonLine } from "../output.ts";

// An export is a header, one line of JSON for each part, and a line with the digest of those parts.
const header: string = jsonLine({ kind: "factory-export", format });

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

/** Gives no part unless the export is whole. A pipe cannot be read twice, so it goes through a private copy. */
export async function* readWholeExport(input: Readable): AsyncGenerator<Part> {
  await using folder = await mkdtempDisposable(join(tmpdir(), "factory-import-"));
  const copy = join(folder.path, "export.jsonl");
  await pipeline(input, createWriteStream(copy));
  for await (const _ of readExport(createReadStream(copy)));
  yield* readExport(createReadStream(copy));
}

/** Throws, after the parts that it could read, if the export is not whole. */
async function* readExport(input: Readable): AsyncGenerator<Part> {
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
      if (line !== header) throw foreign(line);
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

function foreign(line: string): Fault {
  const first = parsed(line);
  if (first?.kind === "factory-export" && isNewer(first)) {
    return new Fault("format_newer", `The export has format ${first.format}.`);
  }
  return invalid("It does not begin as an export does.");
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
