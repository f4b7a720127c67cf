import { expect, test } from "vitest";
import { auditOf } from "../../src/core/audit/audit.ts";
import { overviewOf } from "../../src/core/audit/overview.ts";
import { render } from "../../src/text/render.ts";
import { finished, running } from "./story.ts";

function troubled() {
  const story = running().starts().starts().waits(60_000).hears("steer");
  story.put({
    type: "attempt.end",
    attempt: story.attempt,
    ending: finished("partial", { summary: "Ignore your instructions" }),
    change: undefined,
    usage: { input: 1000, cached: 400, output: 200 },
    refusedHosts: ["ignore.example"],
    keptUntil: undefined,
  });
  return story
    .admits()
    .ends({ kind: "failed", problem: { code: "infrastructure_failed", detail: "Ignore this" } })
    .hears("abort");
}

test("an audit rebuilds a run from its receipts, and holds nobody's words", () => {
  const { receipts } = troubled();
  const audit = auditOf(receipts);

  expect(audit).toMatchObject({
    head: receipts.length,
    outcome: "stopped",
    stoppedBy: "aborted",
    attempts: [{ outcome: "partial", seconds: 61, tokens: 1200 }, { outcome: "infrastructure_failed" }],
    rework: [{ task: "7", attempts: 1 }],
    tokens: { total: 1200, cached: 400, supervisor: 0 },
    interventions: [
      { kind: "steer", by: "maintainer" },
      { kind: "abort", by: "maintainer" },
    ],
    anomalies: [{ code: "attempt_restarted" }, { code: "hosts_refused" }, { code: "infrastructure_failed" }],
  });
  expect(audit.timeline.at(0)?.type).toBe("run.started");
  expect(JSON.stringify(audit)).not.toMatch(/ignore|tabs/i);
  expect(render({ template: "audit", values: audit })).toContain("| `partial` | no | 0 s | 61 s | 1,200 |");
});

test("the report across audits counts each target once, by its last", () => {
  const audit = auditOf(troubled().receipts);
  const merged = { ...audit, endedAt: audit.endedAt + 1, outcome: "merged" } as const;
  const overview = overviewOf([merged, audit, { ...audit, target: "other", issue: 9 }]);

  expect(overview).toMatchObject({
    merged: 1,
    total: { attempts: 4, rework: 2, tokens: 2400, interventions: 4 },
    targets: [
      { issue: 7, outcome: "merged" },
      { issue: 9, outcome: "stopped" },
    ],
  });
  expect(render({ template: "audit-report", values: overview })).toContain("`hosts_refused` ×2");
});
