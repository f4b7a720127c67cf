import { Hono } from "hono";
import { z } from "zod";
import { canSee } from "../access/caller.ts";
import { addBlocker, addSubIssue, removeBlocker, removeSubIssue } from "../acts/links.ts";
import { without } from "../acts/triage.ts";
import type { Env } from "../hub.ts";
import { issueShape } from "../shapes/issues.ts";
import type { Issue } from "../state/records.ts";
import { found, invalid } from "../state/refusal.ts";
import { pageOf } from "./page.ts";
import { bodyOf, type Call, issueOf, writersAct } from "./request.ts";

const subIssue = z.object({ sub_issue_id: z.int(), replace_parent: z.boolean().default(false) });
const placement = subIssue.extend({ after_id: z.int().optional(), before_id: z.int().optional() });
const blocker = z.object({ issue_id: z.int() });

export const linkRoutes = new Hono<Env>()
  .basePath("/issues/:number")
  .get("/parent", (c) => c.json(issueShape(c.var.hub, visible(c, issueOf(c).parent?.id))))
  .get("/sub_issues", (c) => list(c, issueOf(c).subIssues))
  .post("/sub_issues", async (c) => {
    const parent = issueOf(c);
    const act = writersAct(c, parent.repository);
    const { sub_issue_id, replace_parent } = await bodyOf(c, subIssue);
    addSubIssue(act, parent, visible(c, sub_issue_id), replace_parent);
    return c.json(issueShape(act.hub, parent), 201);
  })
  .delete("/sub_issue", async (c) => {
    const parent = issueOf(c);
    const act = writersAct(c, parent.repository);
    const { sub_issue_id } = await bodyOf(c, subIssue);
    removeSubIssue(act, parent, among(parent.subIssues, sub_issue_id));
    return c.json(issueShape(act.hub, parent));
  })
  .patch("/sub_issues/priority", async (c) => {
    const parent = issueOf(c);
    const { hub } = writersAct(c, parent.repository);
    const { sub_issue_id, after_id, before_id } = await bodyOf(c, placement);
    const neighbourId = after_id ?? before_id;
    if (!neighbourId) throw invalid({ field: "after_id", code: "missing_field" });

    const child = among(parent.subIssues, sub_issue_id);
    const others = without(parent.subIssues, [child]);
    const index = others.indexOf(among(others, neighbourId));
    parent.subIssues = others.toSpliced(after_id ? index + 1 : index, 0, child);
    return c.json(issueShape(hub, parent));
  })
  .get("/dependencies/blocked_by", (c) => list(c, issueOf(c).blockedBy))
  .get("/dependencies/blocking", (c) => list(c, issueOf(c).blocking))
  .post("/dependencies/blocked_by", async (c) => {
    const issue = issueOf(c);
    const act = writersAct(c, issue.repository);
    addBlocker(act, issue, visible(c, (await bodyOf(c, blocker)).issue_id));
    return c.json(issueShape(act.hub, issue), 201);
  })
  .delete("/dependencies/blocked_by/:id", (c) => {
    const issue = issueOf(c);
    removeBlocker(writersAct(c, issue.repository), issue, among(issue.blockedBy, Number(c.req.param("id"))));
    return c.json(issueShape(c.var.hub, issue));
  });

function visible(c: Call, id: number | undefined): Issue {
  const issue = found(c.var.hub.store.issues.get(found(id)));
  return found(canSee(c.var.caller, issue.repository) ? issue : undefined);
}

function among(issues: Issue[], id: number): Issue {
  return found(issues.find((issue) => issue.id === id));
}

function list(c: Call, issues: Issue[]): Response {
  const seen = issues.filter((issue) => canSee(c.var.caller, issue.repository));
  return c.json(pageOf(c, seen).map((issue) => issueShape(c.var.hub, issue)));
}
