import { Hono } from "hono";
import { z } from "zod";
import { assignable, createLabel, labelsNamed, setAssignees, setLabels, without } from "../acts/triage.ts";
import type { Env } from "../hub.ts";
import { issueShape, labelShape } from "../shapes/issues.ts";
import { findLabel } from "../state/records.ts";
import { found, invalid, Refusal } from "../state/refusal.ts";
import { pageOf } from "./page.ts";
import { bodyOf, characters, issueOf, repositoryOf, writersAct } from "./request.ts";

const labelName = characters(50).min(1);
export const labelNames = z.array(z.union([labelName, z.object({ name: labelName }).transform(({ name }) => name)]));
const labelList = z.union([labelNames, z.object({ labels: labelNames }).transform(({ labels }) => labels)]);
const assigneeList = z.object({ assignees: z.array(z.string()) });
const newLabel = z.object({
  name: labelName,
  color: z
    .string()
    .regex(/^[0-9a-f]{6}$/i)
    .optional(),
  description: characters(100).optional(),
});

export const triageRoutes = new Hono<Env>()
  .get("/labels", (c) => c.json(pageOf(c, repositoryOf(c, "issues").labels).map(labelShape)))
  .get("/labels/:name", (c) =>
    c.json(labelShape(found(findLabel(repositoryOf(c, "issues").labels, c.req.param("name"))))),
  )
  .post("/labels", async (c) => {
    const repository = repositoryOf(c, "issues");
    const act = writersAct(c, repository);
    const fields = await bodyOf(c, newLabel);
    if (findLabel(repository.labels, fields.name))
      throw invalid({ resource: "Label", code: "already_exists", field: "name" });
    return c.json(labelShape(createLabel(act, repository, fields)), 201);
  })
  .get("/issues/:number/labels", (c) => c.json(pageOf(c, issueOf(c).labels).map(labelShape)))
  .on(["POST", "PUT"], "/issues/:number/labels", async (c) => {
    const issue = issueOf(c);
    const act = writersAct(c, issue.repository);
    const labels = labelsNamed(act, issue.repository, await bodyOf(c, labelList));
    setLabels(act, issue, c.req.method === "PUT" ? labels : [...issue.labels, ...labels]);
    return c.json(issue.labels.map(labelShape));
  })
  .delete("/issues/:number/labels", (c) => {
    const issue = issueOf(c);
    setLabels(writersAct(c, issue.repository), issue, []);
    return c.body(null, 204);
  })
  .delete("/issues/:number/labels/:name", (c) => {
    const issue = issueOf(c);
    const act = writersAct(c, issue.repository);
    const label = findLabel(issue.labels, c.req.param("name"));
    if (!label) throw new Refusal(404, "Label does not exist");
    setLabels(act, issue, without(issue.labels, [label]));
    return c.json(issue.labels.map(labelShape));
  })
  .on(["POST", "DELETE"], "/issues/:number/assignees", async (c) => {
    const issue = issueOf(c);
    const act = writersAct(c, issue.repository);
    const named = assignable(act, issue.repository, (await bodyOf(c, assigneeList)).assignees);
    const adding = c.req.method === "POST";
    setAssignees(act, issue, adding ? [...issue.assignees, ...named] : without(issue.assignees, named));
    return c.json(issueShape(act.hub, issue), adding ? 201 : 200);
  });
