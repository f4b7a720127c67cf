import type { Catalogue } from "./explanation.ts";

export const computerProblems = {} satisfies Catalogue;
