import type { Catalogue } from "./explanation.ts";

export const agentProblems = {} satisfies Catalogue;
