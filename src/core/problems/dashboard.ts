import type { Catalogue } from "./explanation.ts";

export const dashboardProblems = {} satisfies Catalogue;
