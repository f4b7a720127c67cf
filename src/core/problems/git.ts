import type { Catalogue } from "./explanation.ts";

export const gitProblems = {} satisfies Catalogue;
