import type { Catalogue } from "./explanation.ts";

export const githubProblems = {} satisfies Catalogue;
