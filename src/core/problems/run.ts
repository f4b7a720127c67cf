import type { Catalogue } from "./explanation.ts";

export const runProblems = {} satisfies Catalogue;
