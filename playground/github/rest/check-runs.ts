import { Hono } from "hono";
import { z } from "zod";
import type { Act, Env } from "../hub.ts";
import { checkRunShape } from "../shapes/commits.ts";
import { timestamp } from "../state/clock.ts";
import { type CheckRun, conclusions, type Repository } from "../state/records.ts";
import { found, invalid, Refusal } from "../state/refusal.ts";
import { announce } from "../webhooks/announce.ts";
import { commitOf } from "./commits.ts";
import { pageOf } from "./page.ts";
import { bodyOf, bytes, type Call, characters, repositoryOf, writersAct } from "./request.ts";

/** On GitHub only Apps make check runs. Here a writer may play the repository's CI, and give a job's `log` and `workflow` too. */
const ci = { id: 15368, slug: "github-actions" };

const time = z.iso.datetime({ offset: true }).transform(timestamp);
const annotation = z.looseObject({
  path: z.string(),
  start_line: z.int(),
  end_line: z.int(),
  annotation_level: z.enum(["notice", "warning", "failure"]),
  message: bytes(65_536),
  title: characters(255).optional(),
});
const button = z.object({ label: characters(20), description: characters(40), identifier: characters(20) });
const change = z
  .object({
    name: z.string().min(1),
    status: z.enum(["queued", "in_progress", "completed"]),
    conclusion: z.enum(conclusions),
    external_id: z.string(),
    details_url: z.url(),
    started_at: time,
    completed_at: time,
    actions: z.array(button).max(3),
    output: z.object({
      title: z.string(),
      summary: bytes(65_535),
      text: bytes(65_535).optional(),
      annotations: z.array(annotation).max(50).default([]),
    }),
  })
  .partial();
const creation = change
  .required({ name: true })
  .extend({ head_sha: z.string().length(40), log: z.string().optional(), workflow: z.string().optional() });

/** The logs of the runs that play Actions jobs. A job has its check run's id. */
const logs = new WeakMap<CheckRun, string>();

export const checkRunRoutes = new Hono<Env>()
  .post("/check-runs", async (c) => {
    const repository = repositoryOf(c, "checks");
    const act = writersAct(c, repository);
    const fields = await bodyOf(c, creation);
    const run = newRun(act, fields.name, await commitOf(repository, fields.head_sha));
    apply(act, run, fields);
    run.workflow = fields.workflow;
    repository.checkRuns.push(run);
    if (fields.log) logs.set(run, fields.log);
    note(act, repository, run, "created");
    if (run.conclusion) note(act, repository, run, "completed");
    return c.json(checkRunShape(act.hub, repository, run), 201);
  })
  .get("/check-runs/:id", (c) => c.json(checkRunShape(c.var.hub, ...runOf(c))))
  .get("/check-runs/:id/annotations", (c) => c.json(pageOf(c, runOf(c)[1].annotations)))
  .get("/actions/jobs/:id/logs", (c) => {
    const log = found(logs.get(runOf(c, "actions")[1]));
    return c.req.query("signed") ? c.text(log) : c.redirect(`${c.req.url}?signed=1`);
  })
  .patch("/check-runs/:id", async (c) => {
    const [repository, run] = runOf(c);
    const act = writersAct(c, repository);
    if (appOf(act).id !== run.app.id)
      throw new Refusal(403, "A check run can only be modified by the App that created it.");
    const fields = await bodyOf(c, change);
    apply(act, run, fields);
    if (fields.conclusion) note(act, repository, run, "completed");
    return c.json(checkRunShape(act.hub, repository, run));
  })
  .post("/check-runs/:id/rerequest", (c) => {
    const [repository, run] = runOf(c);
    const act = writersAct(c, repository);
    if (run.status !== "completed") throw new Refusal(422, "This check run is not rerequestable.");
    if (run.app.id === act.hub.app.id) note(act, repository, run, "rerequested");
    return c.json({}, 201);
  })
  .get("/commits/:ref{.+}/check-runs", async (c) => {
    const repository = repositoryOf(c, "checks");
    const sha = await commitOf(repository, c.req.param("ref"));
    const runs = matching(
      c,
      repository.checkRuns.filter((run) => run.sha === sha),
    );
    const check_runs = pageOf(c, runs).map((run) => checkRunShape(c.var.hub, repository, run));
    return c.json({ total_count: runs.length, check_runs });
  });

function runOf(c: Call, permission = "checks"): [Repository, CheckRun] {
  const repository = repositoryOf(c, permission);
  return [repository, found(repository.checkRuns.find(({ id }) => id === Number(c.req.param("id"))))];
}

function appOf({ hub, actor }: Act): CheckRun["app"] {
  return actor === hub.app.bot ? { id: hub.app.id, slug: hub.app.slug } : ci;
}

function newRun(act: Act, name: string, sha: string): CheckRun {
  return {
    // GitHub overflows GraphQL's Int with these ids, which graphql-js refuses to do.
    id: act.hub.store.nextSmallId(),
    app: appOf(act),
    name,
    sha,
    status: "queued",
    conclusion: null,
    externalId: null,
    detailsUrl: null,
    output: null,
    annotations: [],
    startedAt: act.hub.clock.timestamp(),
    completedAt: null,
  };
}

function apply({ hub }: Act, run: CheckRun, fields: z.infer<typeof change>): void {
  const status = fields.conclusion ? "completed" : (fields.status ?? run.status);
  const conclusion = status === "completed" ? (fields.conclusion ?? run.conclusion) : null;
  if (status === "completed" && !conclusion) throw invalid({ field: "conclusion", code: "missing_field" });

  run.status = status;
  run.conclusion = conclusion;
  run.name = fields.name ?? run.name;
  run.externalId = fields.external_id ?? run.externalId;
  run.detailsUrl = fields.details_url ?? run.detailsUrl;
  run.startedAt = fields.started_at ?? run.startedAt;
  run.completedAt = conclusion && (fields.completed_at ?? run.completedAt ?? hub.clock.timestamp());
  if (!fields.output) return;
  const { annotations, ...output } = fields.output;
  run.output = output;
  run.annotations.push(...annotations);
}

/** Newest first, and only the latest run of each name unless the query asks for all. */
function matching(c: Call, runs: CheckRun[]): CheckRun[] {
  const { check_name, status, app_id, filter } = c.req.query();
  const latest = new Map(runs.map((run) => [`${run.app.id} ${run.name}`, run]));
  return (filter === "all" ? runs : [...latest.values()])
    .filter((run) => !check_name || run.name === check_name)
    .filter((run) => !status || run.status === status)
    .filter((run) => !app_id || run.app.id === Number(app_id))
    .sort((one, other) => other.id - one.id);
}

function note(act: Act, repository: Repository, run: CheckRun, action: string): void {
  announce(act, repository, "check_run", { action, check_run: checkRunShape(act.hub, repository, run) });
}
