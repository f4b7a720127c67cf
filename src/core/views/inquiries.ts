import { evidenceOf, findingsOf, type Inquiry, probesOf } from "../inquiry/inquiry.ts";
import { filedBy } from "../inquiry/plan.ts";
import type { Report } from "../inquiry/report.ts";
import type { Problem } from "../problem.ts";
import type { Target } from "../state.ts";
import type { Surface, Wording } from "../surface.ts";
import { addUsage } from "../usage.ts";
import { explained } from "./problems.ts";

/** Each inquiry's one comment. It is written at the end, since an edit would notify nobody, and then leaves the view. */
export function inquiryComments(target: Target): Surface[] {
  return target.inquiries
    .filter(({ id, phase }) => phase === "ended" && !target.shown[`inquiry:${id}`]?.fingerprint)
    .map((inquiry) => ({
      kind: "comment",
      key: `inquiry:${inquiry.id}`,
      issue: inquiry.on,
      body: wordingOf(target, inquiry),
    }));
}

function wordingOf(target: Target, inquiry: Inquiry): Wording {
  const { kind, by, issue, problem, decision, links, replans } = inquiry;
  const probes = probesOf(target, inquiry);
  const { input, output } = Object.values(target.attempts)
    .filter(({ task }) => probes.some(({ id }) => id === task))
    .reduce((total, { usage }) => addUsage(total, usage), inquiry.usage);
  const common = { by, issue, problem: problem ? explained(inOwnWords(problem)) : null, tokens: input + output };

  if (kind === "plan") {
    const filed = filedBy(target, inquiry).map((number, index) => ({
      number,
      human: decision?.tasks[index]?.human ?? false,
    }));
    const unfiled = decision?.tasks.slice(filed.length).map(({ title }) => title) ?? [];
    const values = {
      filed,
      unfiled,
      linked: links.length > 0,
      replan: Boolean(replans),
      rationale: decision?.rationale ?? "",
    };
    return { template: "plan", values: { ...common, ...values } };
  }
  const synthesis = probes.find(({ followUp }) => followUp.probe.role === "synthesis");
  const evidence = evidenceOf(target, inquiry);
  const report =
    (synthesis && findingsOf(target, synthesis).report) ??
    unsynthesized(evidence.flatMap(({ report }) => report ?? []));
  const values = {
    status: report.status,
    summary: report.summary,
    findings: report.findings.map(({ claim, confidence, locations = [] }) => ({
      claim,
      confidence,
      links: locations.flatMap((location) => linkTo(target, inquiry, location)),
    })),
    failed: evidence.flatMap(({ title, report }) => (report ? [] : [title])),
    commit: inquiry.commit ?? null,
  };
  return { template: "investigation", values: { ...common, ...values } };
}

/** The gateway knows no inquiries, and would advise a run. */
function inOwnWords(problem: Problem): Problem {
  return problem.code === "target_budget_spent" ? { ...problem, code: "inquiry_budget_spent" } : problem;
}

/** Findings that were paid for are shown, even if nothing came to put them together. */
function unsynthesized(reports: Report[]): Report {
  return { status: "blocked", summary: "", findings: reports.flatMap(({ findings }) => findings) };
}

function linkTo(
  { place }: Target,
  { commit }: Inquiry,
  { path, from, to }: { path: string; from: number; to: number },
): { text: string; url: string }[] {
  const parts = path.split("/");
  if (path.length > 300 || /\p{Surrogate}/u.test(path) || parts.some((part) => /^\.{0,2}$/.test(part))) return [];
  const lines = to > from ? [from, to] : [from];
  const escaped = parts.map((part) => encodeURIComponent(part).replaceAll("(", "%28").replaceAll(")", "%29"));
  const url = `${place.url}/blob/${commit}/${escaped.join("/")}`;
  if (from < 1) return [{ text: path, url }];
  return [{ text: `${path}:${lines.join("-")}`, url: `${url}?plain=1#${lines.map((line) => `L${line}`).join("-")}` }];
}
