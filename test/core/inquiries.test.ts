import { expect, test } from "vitest";
import { due } from "../../src/core/due.ts";
import { fingerprint } from "../../src/core/fingerprint.ts";
import type { Decision, Step } from "../../src/core/inquiry/decision.ts";
import { openInquiry } from "../../src/core/inquiry/inquiry.ts";
import { nextToFile } from "../../src/core/inquiry/plan.ts";
import type { Report } from "../../src/core/inquiry/report.ts";
import { supervisionOf } from "../../src/core/inquiry/supervision.ts";
import { attemptOf } from "../../src/core/lookup.ts";
import { whyUntrusted } from "../../src/core/memory/lessons.ts";
import { noUsage } from "../../src/core/usage.ts";
import { chargedTo } from "../../src/steps/inquiry-grant.ts";
import { Family, family, free, sub } from "./family.ts";
import { delegate, issueHas, repositoryHas } from "./snapshots.ts";
import { finished } from "./story.ts";

function step(id: string, ...dependsOn: string[]): Step {
  return { id, title: `Title ${id}`, body: `Body ${id}`, dependsOn };
}

function decision(action: Decision["action"], ...tasks: Step[]) {
  return JSON.stringify({ assessment: "on_track", confidence: 0.8, rationale: "Because", action, tasks });
}

class Inquest extends Family {
  get asked() {
    return supervisionOf(this.target);
  }

  get verdict() {
    return this.reads(`inquiry:${this.target.inquiries.at(-1)?.id}`);
  }

  supervises(text: string, asked = this.asked) {
    if (!asked) throw new Error("The supervisor is not due");
    const { inquiry, ask, basis } = asked;
    return this.put({ type: "supervisor.answer", inquiry, ask, basis, text, usage: { ...noUsage, input: 100 } });
  }

  /** Every task at work reports. */
  reports(fields: Partial<Report> = {}) {
    const report: Report = { status: "answered", summary: "Found it", findings: [], ...fields };
    for (const task of this.working) this.answers(task, { kind: "reported", report }, 0);
    return this;
  }

  /** Plays the mirror, numbering sub-issues from 10, then looks at GitHub. Gives the blockers of each. */
  files(first = 10, last = Infinity) {
    const blockers: Record<number, number[]> = {};
    for (let id = first; id <= last; id++) {
      const [surface] = nextToFile(this.target);
      if (!surface) break;
      blockers[id] = "blockedBy" in surface ? surface.blockedBy : [];
      const linked = blockers[id]?.map((number) => `#${number}`);
      this.unseen(
        sub(id, { ...free, linked, attached: { at: this.now, byWriter: false } }),
        repositoryHas({ strays: [] }),
      );
      this.put({ type: "write.done", key: surface.key, fingerprint: fingerprint(surface), id });
    }
    this.put(this.reading());
    return blockers;
  }
}

const investigating = () => new Inquest().hears("investigate").sees();
const planning = () => new Inquest().hears("plan").sees().reports();
const delegated = () => new Inquest().sees(...delegate);

test("an investigation needs no label, gathers in parallel and in order, and ends in one report with links", () => {
  const story = investigating().supervises(decision("apply_plan", step("c", "a"), step("a"), step("b")));
  expect([story.working.length, story.asked]).toEqual([2, undefined]);
  expect(story.reports().working).toHaveLength(1);
  expect(story.reports().asked?.dossier.evidence).toHaveLength(3);

  const locations = ["src/a (1).ts", "../etc"].map((path) => ({ path, from: 3, to: 5 }));
  story
    .supervises(decision("synthesize"))
    .reports({ findings: [{ claim: "Ask @x", confidence: "inferred", locations }] });
  expect(story.verdict).toMatch(
    /is answered.*1\. Inferred.*Ask @\u2060x.*blob\/base\/src\/a%20%281%29.ts\?plain=1#L3-L5/s,
  );
  expect(story.verdict).not.toContain("etc");
  expect(story.mirror().filter((key) => !key.startsWith("reaction"))).toHaveLength(1);
  expect([story.due, story.target.run.status]).toEqual([[], "new"]);
});

test("promise 9: after three rounds the report is written without asking", () => {
  const story = investigating();
  for (const _ of [1, 2, 3]) story.supervises(decision("apply_plan", step("a"))).reports();
  expect([story.asked, story.working]).toEqual([undefined, [expect.stringContaining("synthesis")]]);
});

test.for([
  ["prose", "not JSON"],
  [decision("continue"), "must be one of"],
  [decision("apply_plan"), "1 to 5 tasks"],
  [decision("apply_plan", step("a", "b"), step("b", "a")), "on a cycle"],
  [decision("apply_plan", step("a", "z")), "no task's id"],
  [decision("apply_plan", step("a"), step("a")), "same id"],
])("an invalid answer is asked for once more: %#", ([text = "", flaw = ""]) => {
  const story = investigating().supervises(text);
  expect(story.asked?.flaw).toContain(flaw);
  expect(story.supervises(text).verdict).toContain("decision_invalid");
  expect(story.count("attempt.queued")).toBe(0);
});

test("a decision made before a steer is not applied, and one made before a mere write is, once", () => {
  const story = investigating();
  const early = story.asked;
  expect(story.hears("steer").supervises(decision("synthesize"), early).working).toEqual([]);

  const again = story.asked;
  expect(again?.dossier.steers).toHaveLength(1);
  story.mirror();
  expect(story.supervises(decision("synthesize"), again).working).toHaveLength(1);
  expect(story.supervises(decision("synthesize"), again).refusal).toBe("superseded");
});

test("promise 7: an aborted investigation cancels its tasks and shows what was found", () => {
  const story = investigating().supervises(decision("apply_plan", step("a"), step("b", "a")));
  story.reports({ findings: [{ claim: "It leaks", confidence: "confirmed" }] }).hears("abort");
  expect([story.working, story.asked]).toEqual([[], undefined]);
  expect(story.verdict).toMatch(/aborted.*It leaks/s);
});

test("promise 1: an outsider cannot ask, and their edit after the asking is never read", () => {
  expect(new Inquest().hears("investigate", { byWriter: false }).target.inquiries).toEqual([]);
  const edit = (story: Inquest) => issueHas({ body: "Evil", edits: [{ at: story.now, byWriter: false }] });
  const early = new Inquest().hears("investigate");
  expect(early.sees(edit(early)).verdict).toContain("subject_edited");
  const late = investigating();
  expect(late.sees(edit(late)).asked?.dossier.subject.body).toBe("Say hello.");
});

test("an investigation beside a run touches neither its gate nor its stop", () => {
  const story = delegated().delivers(7);
  story.mirror();
  story
    .hears("investigate")
    .sees()
    .supervises(decision("apply_plan", step("a")));
  expect(story.surface("pull-request:readiness")).toMatchObject({ ready: true });
  expect(story.sees(issueHas({ labels: [] })).working).toHaveLength(1);
});

test("a plan is filed blockers first, and a run starts it in the same second, with no label or assignee", () => {
  const story = planning().supervises(decision("apply_plan", step("b", "a"), step("a"), step("c")));
  expect(story.files()).toEqual({ 10: [], 11: [10], 12: [] });
  expect([story.verdict, story.working]).toEqual([expect.stringContaining("3 sub-issues"), []]);
  expect(story.hears("run").sees().sees().working).toEqual(["10", "12"]);
  expect(story.hears("plan").sees().verdict).toContain("already_planned");
});

test("a run with no plan still needs its label, and one asked for during a plan is refused", () => {
  const replies = (story: Inquest) => Object.values(story.hears("run").sees().target.commands).at(-1)?.reply;
  expect(replies(planning().supervises(decision("continue")))).toMatchObject({ problem: { code: "needs_label" } });
  expect(replies(planning())).toMatchObject({ problem: { code: "inquiry_busy" } });
});

test("an attempt that finds its task too large gets a plan, which waits for a writer", () => {
  const story = delegated()
    .answers(7, finished("blocked", { tooLarge: true }))
    .sees();
  expect(story.asked?.dossier.tooLarge).toMatchObject({ outcome: "blocked" });
  story.supervises(decision("apply_plan", step("a"), step("b"))).files();
  expect([story.working, story.troubles]).toEqual([[], ["#7 plan_awaits_run"]]);
  expect(story.asks().working).toEqual(["10", "11"]);
});

test("promise 9: a task that the supervisor will not split goes back to the agent, once", () => {
  const tooLarge = finished("blocked", { tooLarge: true });
  const story = delegated().answers(7, tooLarge).sees().supervises(decision("continue"));
  expect(story.prompt(7)).toContain("needs no splitting");
  story.answers(7, tooLarge).sees();
  expect([openInquiry(story.target), story.troubles]).toEqual([undefined, ["#7 task_too_large"]]);
});

test("strays hold a run; a plan links them with no model, or a run goes on without them", () => {
  const held = () => new Inquest().sees(repositoryHas({ strays: [10, 11] }), ...delegate);
  expect([held().working, held().troubles]).toEqual([[], ["#7 children_unlinked"]]);
  expect(held().asks().working).toEqual(["7"]);

  const story = held().hears("plan").sees();
  story.files();
  expect(story.count("attempt.queued")).toBe(0);
  expect(story.asks().working).toEqual(["10", "11"]);
});

test("an audit is due once the ending is shown, and again if the head moved while it ran", () => {
  const story = family().hears("abort");
  expect(story.due).not.toContain("audit");
  story.mirror();
  const head = story.target.version;
  story.hears("status").mirror();
  expect(story.put({ type: "audit.finish", head }).due).toEqual(["audit"]);
  expect(story.put({ type: "audit.finish", head: story.target.version }).due).toEqual([]);
  expect(story.target.audits.map(({ outcome }) => outcome)).toEqual(["superseded", "written"]);
});

test.for(["aborted", "refused"])(
  "a plan that is %s half way says what is missing, and is finished on asking",
  (how) => {
    const story = planning().supervises(decision("apply_plan", step("a"), step("b", "a"), step("c")));
    story.files(10, 10);
    const [next] = nextToFile(story.target);
    const problem = { code: "infrastructure_failed" } as const;
    if (how === "aborted") story.hears("abort");
    else story.put({ type: "write.refuse", key: next.key, fingerprint: fingerprint(next), problem });
    expect(story.verdict).toMatch(/#10.*not filed.*Title b\n- Title c/s);
    expect(story.verdict).not.toContain("Then say `/factory run`");

    expect(story.hears("plan").sees().surface(next.key)).toEqual(next);
    expect(story.files(11)).toEqual({ 11: [10], 12: [] });
    expect([story.verdict, story.count("decision.made")]).toEqual([expect.stringMatching(/3 sub-issues.*Next/s), 1]);
    expect(story.asks().working).toEqual(["10", "12"]);
  },
);

test("a plan files nothing on an issue that people closed or split meanwhile", () => {
  expect(planning().sees(issueHas({ state: "completed" })).verdict).toContain("needs_open_issue");
  expect(planning().sees(sub(10)).verdict).toContain("already_planned");
});

test("an investigation's failures do not break the run's circuit", () => {
  const story = delegated().hears("investigate").sees();
  story.supervises(decision("apply_plan", step("a"), step("b")));
  for (const job of due(story.target, story.now)) {
    if (job.kind !== "attempt" || job.attempt === story.attemptAt(7)) continue;
    story.put({ type: "job.fail", job, problem: { code: "infrastructure_failed" } });
  }
  expect([story.verdict, story.target.block]).toEqual([expect.stringContaining("infrastructure_failed"), undefined]);
});

test("each inquiry has a budget of its own, and its end advises no run", () => {
  const shared = (["target", "organisation"] as const).map((scope) => ({ scope, name: "1-7:0", tokens: 9 }));
  const grant = { target: "1-7", attempt: "a", model: "m", tokenBudget: 1, shared };
  expect(chargedTo("5", grant).shared?.map(({ name }) => name)).toEqual(["1-7:inquiry-5", "1-7:0"]);
  expect(chargedTo(undefined, grant)).toBe(grant);

  const story = investigating().supervises(decision("synthesize"));
  story.answers(story.working[0], { kind: "failed", problem: { code: "target_budget_spent" } }, 0);
  expect(story.verdict).toContain("Ask again, more narrowly");
});

test("a probe reads the steers since its asking, and the reports that it waited for", () => {
  const story = investigating().supervises(decision("apply_plan", step("a"), step("b", "a")));
  story.hears("steer").reports({ summary: "The cache is stale" });
  expect(story.prompt(story.working[0])).toMatch(/Report on "Title a".*The cache is stale.*Body b/s);
  expect(story.prompt(story.working[0])).toContain(story.target.steers[0].text);
});

test("lessons stay with a target in which an outsider's issue was investigated", () => {
  const story = new Inquest().unseen(sub(10, { byWriter: false }));
  story.hears("investigate", { where: "sub-issue", on: 10 }).sees().hears("abort");
  story.hears("investigate").sees().supervises(decision("synthesize"));
  const attempt = attemptOf(story.target, story.attemptAt(story.working[0]));
  expect(whyUntrusted(story.target, attempt)).toContain("without write access");
});
