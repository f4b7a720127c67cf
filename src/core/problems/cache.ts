import type { Catalogue } from "./explanation.ts";

export const cacheProblems = {} satisfies Catalogue;
