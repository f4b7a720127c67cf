import { type Audit, auditOf } from "../src/core/audit/audit.ts";
import { overviewOf, tallyOf } from "../src/core/audit/overview.ts";
import { auditIsDue, endingName } from "../src/core/audit-due.ts";
import type { Target } from "../src/core/state.ts";
import type { Handler } from "../src/ledger/workers.ts";
import type { Services } from "../src/steps/services.ts";
import { render } from "../src/text/render.ts";

/** Rebuilds a run that has ended from its receipts. The receipt comes last, so a job that dies is run again. */
export function auditJob({ ledger, artifacts, memory, config }: Services): Handler<"audit"> {
  async function save(folder: string, name: string, template: string, values: object): Promise<void> {
    await artifacts.save(folder, `${name}.json`, `${JSON.stringify(values, null, 2)}\n`);
    await artifacts.save(folder, `${name}.md`, `${render({ template, values })}\n`);
  }

  async function publish(target: Target, audit: Audit): Promise<void> {
    const { repositoryId, number } = target.place;
    const folder = `audits/${repositoryId}`;
    // With the stream's birth in it, a stream begun after the loss of Redis replaces no audit.
    const name = `issue-${number}-${target.foundAt.toString(36)}-${endingName(target)}`;
    await save(folder, name, "audit", audit);
    const text = render({ template: "audit-note-v1", values: { ...audit, tally: tallyOf([audit]) } });
    await memory.note(repositoryId, { id: `audit-${name}`, text });
    if (config.FACTORY_AUDIT_REPORT) await report(folder);
  }

  async function report(folder: string): Promise<void> {
    const names = await auditsIn(folder);
    const audits: Audit[] = [];
    for (const name of names) audits.push(JSON.parse(new TextDecoder().decode(await artifacts.load(folder, name))));
    await save(folder, "report", "audit-report", overviewOf(audits));
    // Another target's audit may have come meanwhile, and its report have been replaced by this older one.
    if ((await auditsIn(folder)).length > names.length) await report(folder);
  }

  async function auditsIn(folder: string): Promise<string[]> {
    return (await artifacts.list(folder)).filter((name) => /^issue-.*\.json$/.test(name));
  }

  return {
    kind: "audit",
    concurrency: 5,
    async run({ target: id }): Promise<void> {
      const target = await ledger.read(id);
      if (!target || !auditIsDue(target)) return;
      const head = target.version;
      const audit = auditOf((await ledger.receipts(id)).slice(0, head));
      if ((await ledger.read(id))?.version === head) await publish(target, audit);
      await ledger.apply(id, { type: "audit.finish", head });
    },
  };
}
