import type { Catalogue } from "./explanation.ts";

export const cliProblems = {} satisfies Catalogue;
