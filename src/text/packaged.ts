import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const root: string = dirname(createRequire(import.meta.url).resolve("#package"));

/** The path of a file that ships with Factory, whether it runs from source or built. */
export function packaged(...path: string[]): string {
  return join(root, ...path);
}
