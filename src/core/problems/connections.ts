import type { Catalogue } from "./explanation.ts";

export const connectionProblems = {} satisfies Catalogue;
