import { auditIsDue, endingName } from "../audit-due.ts";
import type { Rules, Ruling } from "./rule.ts";

export const auditRules = {
  "audit.finish"(target, { head }): Ruling {
    if (!auditIsDue(target)) return "superseded";
    return [
      { type: "audit.ended", ending: endingName(target), outcome: head === target.version ? "written" : "superseded" },
    ];
  },
} satisfies Partial<Rules>;
