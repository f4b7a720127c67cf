import * as fc from "fast-check";

/** The same cases on every run. For a longer search: FUZZ_SEED=7 FUZZ_RUNS=5000 npx vitest run test/fuzz */
const settings = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 40) };

export function holds<T>(arbitrary: fc.Arbitrary<T>, check: (value: T) => void | Promise<void>) {
  return fc.assert(
    fc.property(arbitrary, async (value) => void (await check(value))),
    settings,
  );
}

/** Text that is made of these pieces, with some noise between them. */
export function textOf(...pieces: string[]) {
  const noise = fc.string({ unit: "binary", maxLength: 2 }).map((text) => text.replaceAll("\r", ""));
  const piece = fc.oneof({ arbitrary: fc.constantFrom(...pieces), weight: 9 }, noise);
  return fc.array(piece, { maxLength: 25, size: "max" }).map((parts) => parts.join(""));
}

/** The same text as editors save it. */
export function asSaved(text: string) {
  return [text.replaceAll("\n", "\r\n"), `\ufeff${text}`, `${text} \n`];
}
