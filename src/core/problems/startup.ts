import type { Catalogue } from "./explanation.ts";

export const startupProblems = {} satisfies Catalogue;
