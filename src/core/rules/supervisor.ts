import { type Decision, readDecision } from "../inquiry/decision.ts";
import { type Inquiry, openInquiry } from "../inquiry/inquiry.ts";
import { supervisionOf } from "../inquiry/supervision.ts";
import { limits } from "../limits.ts";
import type { Fact } from "../receipt.ts";
import type { Target } from "../state.ts";
import { addProbe, endInquiry, probeId, synthesize } from "./probes.ts";
import type { Rules, Ruling } from "./rule.ts";

export const supervisorRules = {
  "supervisor.answer"(target, { inquiry: id, ask, basis, text, usage, model }): Ruling {
    const inquiry = openInquiry(target);
    const now = supervisionOf(target);
    if (!inquiry || now?.inquiry !== id || now.ask !== ask) return "superseded";

    // The receipts have moved on in a way that it would have been told of, so it is asked afresh.
    if (now.basis !== basis) {
      const spent = ask >= limits.asksPerInquiry;
      return [{ type: "decision.outdated", usage, model }, ...(spent ? endInquiry({ code: "inquiry_unsettled" }) : [])];
    }
    const decision = readDecision(text, inquiry.kind);
    if (typeof decision !== "string")
      return [{ type: "decision.made", decision, usage, model }, ...act(target, inquiry, decision)];
    const again = inquiry.flaw ? endInquiry({ code: "decision_invalid", detail: decision }) : [];
    return [{ type: "decision.refused", flaw: decision, usage, model }, ...again];
  },
} satisfies Partial<Rules>;

function act(target: Target, inquiry: Inquiry, { action, rationale, tasks }: Decision): Fact[] {
  if (action === "block") return endInquiry({ code: "supervisor_blocked", detail: rationale });
  if (action === "synthesize") return synthesize(target, inquiry);
  if (action === "continue") return [...endInquiry(), ...goOn(target, inquiry)];
  if (inquiry.kind === "plan") return [{ type: "plan.adopted", links: [] }];

  const nameOf = (id: string): string => `${inquiry.rounds + 1}.${tasks.findIndex((task) => task.id === id) + 1}`;
  return tasks.map((task) => {
    const { id, dependsOn, broad = false, connections = [], source = true } = task;
    const after = dependsOn.map((other) => probeId(inquiry, nameOf(other)));
    return addProbe(inquiry, nameOf(id), task, { after, broad, connections, source });
  });
}

/** The supervisor does not find the task too large, so it goes back to the agent. */
function goOn({ tasks }: Target, { issue, replans }: Inquiry): Fact[] {
  if (!replans || tasks[issue]?.problem?.code !== "task_too_large") return [];
  return [
    { type: "task.answered", task: `${issue}` },
    { type: "task.returned", task: `${issue}`, problem: { code: "not_too_large" } },
  ];
}
