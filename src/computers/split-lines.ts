import { type Line, maxLineBytes } from "./computer.ts";

const newline = 0x0a;

/** The whole lines of a stream that begins at `offset`. What a line has beyond `maxBytes` is dropped. */
export async function* splitLines(
  chunks: AsyncIterable<Uint8Array>,
  offset: number,
  maxBytes: number = maxLineBytes,
): AsyncGenerator<Line> {
  let parts: Uint8Array[] = [];
  let room = maxBytes;
  let position = offset;

  function keep(bytes: Uint8Array): void {
    if (room > 0) parts.push(bytes.subarray(0, room));
    room -= bytes.length;
  }

  for await (const chunk of chunks) {
    let start = 0;
    for (let end = chunk.indexOf(newline); end !== -1; end = chunk.indexOf(newline, start)) {
      keep(chunk.subarray(start, end));
      start = end + 1;
      yield { text: Buffer.concat(parts).toString(), next: position + start };
      parts = [];
      room = maxBytes;
    }
    keep(chunk.subarray(start));
    position += chunk.length;
  }
}
