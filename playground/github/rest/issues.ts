import { Hono } from "hono";
import { z } from "zod";
import { requireAuthorOrWriter, requireWriter } from "../access/caller.ts";
import { addIssue, editIssue } from "../acts/issues.ts";
import { changeState } from "../acts/pulls.ts";
import { assignable, labelsNamed, noteAssignee, noteLabel, setAssignees, setLabels } from "../acts/triage.ts";
import type { Env } from "../hub.ts";
import { commentShape, eventShape, issueShape } from "../shapes/issues.ts";
import { findLabel, type Issue, sameName } from "../state/records.ts";
import { announceIssue } from "../webhooks/announce.ts";
import { attachmentRoutes, renderedBody } from "./attachments.ts";
import { listed, pageOf } from "./page.ts";
import { actOf, bodyOf, bodyText, type Call, issueOf, repositoryOf, titleText } from "./request.ts";
import { labelNames } from "./triage.ts";

const creation = z.object({
  title: titleText,
  body: bodyText.nullish(),
  labels: labelNames.optional(),
  assignee: z.string().optional(),
  assignees: z.array(z.string()).optional(),
});

const change = creation.partial().extend({
  state: z.enum(["open", "closed"]).optional(),
  state_reason: z.enum(["completed", "not_planned", "duplicate", "reopened"]).nullish(),
});

export const issueRoutes = new Hono<Env>()
  .route("/", attachmentRoutes)
  .post("/issues", async (c) => {
    const repository = repositoryOf(c, "issues");
    const act = actOf(c);
    const fields = await bodyOf(c, creation);
    const issue = addIssue(act, repository, fields.title, fields.body ?? "");
    // Anyone may label and assign a new issue, as an issue form does for them.
    issue.labels = labelsNamed(act, repository, fields.labels ?? []);
    issue.assignees = assignable(act, repository, loginsIn(fields) ?? []);

    announceIssue(act, issue, "opened");
    for (const label of issue.labels) noteLabel(act, issue, "labeled", label);
    for (const assignee of issue.assignees) noteAssignee(act, issue, "assigned", assignee);
    return c.json(issueShape(act.hub, issue), 201);
  })
  .get("/issues", (c) => {
    const issues = repositoryOf(c, "issues").issues.filter((issue) => matchesQuery(c, issue));
    return c.json(pageOf(c, listed(c, issues)).map((issue) => issueShape(c.var.hub, issue)));
  })
  .get("/issues/:number{[0-9]+}", (c) => {
    const issue = issueOf(c);
    return c.json({ ...issueShape(c.var.hub, issue), ...renderedBody(c, issue.repository, issue.body) });
  })
  .patch("/issues/:number{[0-9]+}", async (c) => {
    const issue = issueOf(c);
    const { repository } = issue;
    const act = actOf(c);
    const fields = await bodyOf(c, change);
    const logins = loginsIn(fields);
    requireAuthorOrWriter(act.actor, repository, issue.author);
    if (fields.labels || logins) requireWriter(act.actor, repository);

    if (fields.state) await changeState(act, issue, fields.state, fields.state_reason);
    editIssue(act, issue, fields);
    if (fields.labels) setLabels(act, issue, labelsNamed(act, repository, fields.labels));
    if (logins) setAssignees(act, issue, assignable(act, repository, logins));
    return c.json(issueShape(act.hub, issue));
  })
  .get("/issues/:number/events", (c) => {
    return c.json(pageOf(c, issueOf(c).timeline).map((event) => eventShape(c.var.hub, event)));
  })
  .get("/issues/:number/timeline", (c) => {
    const { hub } = c.var;
    const { timeline, comments } = issueOf(c);
    const items = pageOf(
      c,
      [...timeline, ...comments].sort((one, other) => one.id - other.id),
    );
    return c.json(
      items.map((item) => {
        if ("event" in item) return eventShape(hub, item);
        const comment = commentShape(hub, item);
        return { ...comment, event: "commented", actor: comment.user };
      }),
    );
  });

function loginsIn({ assignee, assignees }: z.infer<typeof change>): string[] | undefined {
  return assignees ?? (assignee === undefined ? undefined : [assignee]);
}

function matchesQuery(c: Call, issue: Issue): boolean {
  const { labels, creator, assignee } = c.req.query();
  if (labels && !labels.split(",").every((name) => findLabel(issue.labels, name))) return false;
  if (creator && !sameName(creator, issue.author.login)) return false;
  if (assignee === "none") return issue.assignees.length === 0;
  return !assignee || issue.assignees.some(({ login }) => assignee === "*" || sameName(login, assignee));
}
